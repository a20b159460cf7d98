import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download, Play } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { read, type Source } from "@/api/source";
import { useStartRun } from "@/features/new-run/start-run";
import { download } from "@/lib/download";
import { Button } from "@/ui/button";
import { Diff } from "@/ui/code/diff";
import { Disclosure } from "@/ui/layout";
import { ErrorNotice, Loading } from "@/ui/states";

interface TakeAdviceProps {
  source: Source;
  id: string;
  format: string;
  /** Undefined is all. */
  paths?: string[];
  readOnly: boolean;
}

export function TakeAdvice({ source, id, format, paths, readOnly }: TakeAdviceProps) {
  const [open, setOpen] = useState(false);
  const isEmpty = paths?.length === 0;
  const { start, busy, error } = useStartRun(
    () =>
      unwrap(api.POST("/api/v1/runs/{id}/tuned", { params: { path: { id } }, body: { paths } })),
    undefined,
    id,
  );
  return (
    <div className="flex flex-col gap-3 border-t p-4">
      <Disclosure
        summary="Schema diff"
        onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      >
        {open && (isEmpty ? <Unchanged /> : <Diffs {...{ source, format, paths }} />)}
      </Disclosure>
      <ErrorNotice error={error} />
      <div className="flex flex-wrap items-center gap-3">
        {!readOnly && (
          <Button
            variant="primary"
            icon={Play}
            busy={busy}
            disabled={isEmpty}
            onClick={() => start()}
          >
            Start the tuned run
          </Button>
        )}
        <p className="flex-1 basis-72 text-muted text-xs">
          A tuned run changes these fields in every format. Its codecs are timed to and from their
          schema's values, such as 16 bytes or an integer: turning those into text is not counted.
        </p>
      </div>
    </div>
  );
}

function Unchanged() {
  return <p className="text-muted text-sm">Nothing is ticked for this schema.</p>;
}

function Diffs({ source, format, paths }: Pick<TakeAdviceProps, "source" | "format" | "paths">) {
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ["tuned files", source, paths],
    queryFn: ({ signal }) =>
      read(source, "/advice/files", { query: { path: paths, wait: 60 }, signal }),
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  const files = data?.items?.filter(({ language }) => format.split("-")[0] === language);
  if (error) return <ErrorNotice error={error} onRetry={refetch} />;
  if (!files) return <Loading label="Writing the diff" />;
  if (files.length === 0) return <Unchanged />;
  return files.map(({ name, text, diff, uploaded }) => (
    <div key={name} className="wrap-anywhere mb-2 flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <span className="flex-1 font-mono text-xs">{name}</span>
        <Button
          size="sm"
          icon={Download}
          disabled={isPlaceholderData}
          onClick={() => download(name, new Blob([text]))}
        >
          Tuned schema
        </Button>
        {uploaded && (
          <Button
            size="sm"
            icon={Download}
            disabled={isPlaceholderData}
            onClick={() => download(`${name}.patch`, new Blob([diff]))}
          >
            Patch for git apply
          </Button>
        )}
      </div>
      <Diff diff={diff} />
    </div>
  ));
}
