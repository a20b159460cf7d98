import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { read } from "@/api/source";
import type { Schemas } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { Legend } from "@/charts/legend";
import type { View } from "@/features/run/view";
import { formatColor, formatLabel, formatsOf } from "@/lib/formats";
import { bytes, count, percent, plural } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { Section } from "@/ui/layout";
import { ErrorNotice, Loading } from "@/ui/states";
import { FieldPicker } from "./field-picker";

type Field = Schemas["FieldBytes"];

const FEW = 8;
const MANY = 60;
const KEY_OPACITY = 0.35;

const sizeOf = (field: Field) => field.key_bytes + field.value_bytes;

function together(path: string, fields: Field[]): Field {
  const sum = (key: "key_bytes" | "value_bytes") => fields.reduce((total, f) => total + f[key], 0);
  return { path, key_bytes: sum("key_bytes"), value_bytes: sum("value_bytes") };
}

/** The `most` largest, and the rest as one, so that they still add up. */
function largest(fields: Field[], most: number): Field[] {
  const sorted = fields.filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (sorted.length <= most + 1) return sorted;
  const rest = sorted.splice(most);
  return [...sorted, together(plural(rest.length, "other path"), rest)];
}

export function Breakdowns({ view }: { view: View }) {
  const { source, run, payload, items, shown } = view;
  const [most, setMost] = useState(FEW);
  const encoded = run.sizes.filter((size) => size.payload === payload && size.items === items);
  const { data, error, refetch } = useQuery({
    queryKey: ["breakdowns", source, payload, items],
    queryFn: () => read(source, "/breakdowns", { query: { payload, items } }),
    // Asked for once, when all of this point's formats are in.
    enabled: encoded.length > 0 && (run.finished_at !== null || run.measurements.length > 0),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const found = data?.items.filter((each) => each.items === items && shown(each)) ?? [];
  if (data && found.length === 0) return null;
  const charts = formatsOf(found).map((format) => ({
    format,
    fields: largest(found.find((each) => each.format === format)?.fields ?? [], most),
  }));
  const fields = data?.items.find((each) => each.items === items && each.format === "json")?.fields;
  const limit = Math.max(1, ...charts.flatMap(({ fields }) => fields.map(sizeOf)));

  return (
    <Section
      id="bytes"
      title="Where the bytes go"
      description="Uncompressed, by field path, on one scale. Each chart adds up to its format's measured size."
      actions={
        found.some(({ fields }) => fields.length > FEW + 1) && (
          <Button onClick={() => setMost(most === FEW ? MANY : FEW)}>
            {most === FEW ? "Show more paths" : "Show fewer paths"}
          </Button>
        )
      }
    >
      <ErrorNotice error={error} onRetry={refetch} />
      {!data && !error && <Loading label="Counting" />}
      <div className="grid gap-4 md:grid-cols-2 lg:grid-cols-3">
        {charts.map((chart) => (
          <BreakdownChart key={chart.format} {...chart} limit={limit} />
        ))}
      </div>
      {fields && <FieldPicker key={run.id} view={view} fields={fields} />}
    </Section>
  );
}

interface BreakdownChartProps {
  format: string;
  fields: Field[];
  limit: number;
}

function BreakdownChart({ format, fields, limit }: BreakdownChartProps) {
  const whole = together("", fields);
  const color = formatColor(format);
  const keys = format.startsWith("protobuf") ? "Tags and lengths" : "Keys and framing";

  const rows = fields.map((field): BarRow => {
    const label = field.path || "(root)";
    return {
      id: label,
      label,
      color,
      value: sizeOf(field),
      text: bytes(sizeOf(field)),
      note: { text: percent(sizeOf(field) / sizeOf(whole)) },
      parts: [
        { label: keys, value: field.key_bytes, opacity: KEY_OPACITY },
        { label: "Values", value: field.value_bytes, opacity: 1 },
      ],
      tooltip: `${label}\n${keys}: ${count(field.key_bytes)} B\nValues: ${count(field.value_bytes)} B`,
    };
  });
  const share = percent(whole.key_bytes / Math.max(1, sizeOf(whole)));
  return (
    <ChartCard
      title={`${formatLabel(format)} by field`}
      caption={`${plural(sizeOf(whole), "byte")}, ${share} of them ${keys.toLowerCase()}`}
    >
      <Bars ordered rows={rows} limit={limit} />
      <Legend
        entries={[
          { label: keys, color, opacity: KEY_OPACITY },
          { label: "Values", color },
        ]}
      />
    </ChartCard>
  );
}
