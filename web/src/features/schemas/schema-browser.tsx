import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { read, type Source, sourceUrl } from "@/api/source";
import type { Schemas } from "@/api/types";
import { formatLabel, formatsOf } from "@/lib/formats";
import { useUrlChoice } from "@/lib/url-state";
import { buttonClass } from "@/ui/button";
import { Segmented } from "@/ui/choices";
import { ErrorNotice, Loading, Notice } from "@/ui/states";

const ORIGINS = {
  uploaded: "Uploaded",
  derived: "Derived from the uploaded schema",
  inferred: "Inferred from the payload",
};

function originOf({ origin, edited }: Schemas["SchemaFiles"]): string {
  if (edited) return `${ORIGINS[origin]}, then tuned or edited.`;
  return origin === "uploaded" ? "Uploaded, and used unchanged." : `${ORIGINS[origin]}.`;
}

/** The array-as-bytes variants are always derived, so an upload cannot replace their schemas. */
export function isEditable(format: string): boolean {
  return format !== "protobuf-bytes" && format !== "json-base64";
}

interface SchemaBrowserProps {
  source: Source;
  schemas: Schemas["SchemaInfo"][];
  children: (schema: Schemas["SchemaFiles"], format: string) => ReactNode;
}

export function SchemaBrowser({ source, schemas, children }: SchemaBrowserProps) {
  const formats = formatsOf(schemas);
  const [format, choose] = useUrlChoice("schema", [formats[0] ?? "", ...formats]);
  const { data, error, refetch } = useQuery({
    queryKey: ["schema", source, format],
    queryFn: () => read(source, "/schemas/{format}", { path: { format } }),
    staleTime: Number.POSITIVE_INFINITY,
    enabled: format !== "",
  });
  if (!format) return null;

  return (
    <div className="flex min-w-0 flex-col gap-3">
      <div className="flex flex-wrap items-center gap-3">
        <Segmented
          hideLabel
          label="Schema for"
          value={format}
          options={formats.map((each) => ({ value: each, label: formatLabel(each) }))}
          onChange={choose}
        />
        <span className="wrap-anywhere flex-1 basis-40 text-muted text-sm">
          {data && originOf(data)} {data?.root && `Root type: ${data.root}`}
        </span>
        <a
          download
          href={sourceUrl(source, `/schemas/${format}/download`)}
          className={buttonClass()}
        >
          <Download aria-hidden className="size-3.5" />
          Download schema
        </a>
      </div>
      <ErrorNotice error={error} onRetry={refetch} />
      {!data && !error && <Loading label="Loading the schema" rows={8} />}
      {data && data.notes.length > 0 && <Notice>{data.notes.join("\n")}</Notice>}
      {data && <Fragment key={format}>{children(data, format)}</Fragment>}
    </div>
  );
}
