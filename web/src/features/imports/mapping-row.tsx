import type { Run, Schemas } from "@/api/types";
import { formatLabel, formatsOf } from "@/lib/formats";
import { METRIC_IDS, metricLabel } from "@/lib/metrics";
import { bytes, count, duration } from "@/lib/numbers";
import { Badge } from "@/ui/badge";
import { Checkbox, LabelledSelect, type Option, TextField } from "@/ui/field";

export type Draft = Schemas["PreviewRow"] & { wanted: boolean };
type Mapping = Draft["mapping"];

interface MappingRowProps {
  run: Run;
  draft: Draft;
  notes: string[];
  warnings: string[];
  onChange: (draft: Draft) => void;
}

export function MappingRow({ run, draft, notes, warnings, onChange }: MappingRowProps) {
  const { benchmark, mapping, median_ns, median_bytes, source, wanted } = draft;
  const messages = mapping.messages || 1;
  return (
    <li className="flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Checkbox
          checked={wanted}
          disabled={benchmark.problem !== null}
          onChange={(event) => onChange({ ...draft, wanted: event.target.checked })}
          className="min-w-0 flex-1 basis-64"
        >
          <span className="wrap-anywhere font-mono text-xs">{benchmark.name}</span>
        </Checkbox>
        {source === "guessed" && <Badge tone="warn">Guessed from its name</Badge>}
        {source === "remembered" && <Badge tone="good">Remembered</Badge>}
        {median_ns !== null && (
          <span className="font-medium text-sm tabular-nums">
            {duration(median_ns / messages)}
            {median_bytes !== null && `, ${bytes(median_bytes / messages)} allocated`}
          </span>
        )}
      </div>
      {(benchmark.problem || notes.length > 0) && (
        <p className="wrap-anywhere pl-6 text-muted text-xs">
          {benchmark.problem ?? notes.join(" ")}
        </p>
      )}
      {warnings.length > 0 && <p className="pl-6 text-warn text-xs">{warnings.join(" ")}</p>}
      {wanted && (
        <MappingFields
          run={run}
          draft={draft}
          onChange={(change) => onChange({ ...draft, mapping: { ...mapping, ...change } })}
        />
      )}
    </li>
  );
}

interface MappingFieldsProps {
  run: Run;
  draft: Draft;
  onChange: (change: Partial<Mapping>) => void;
}

function MappingFields({ run, draft, onChange }: MappingFieldsProps) {
  const { benchmark, mapping } = draft;
  const sizes = run.sizes.filter((size) => size.payload === mapping.payload);
  const points = [...new Set(sizes.map((size) => size.items))];
  const metrics = METRIC_IDS.filter(
    (metric) => !metric.startsWith("memory_") || benchmark.allocated_bytes.length > 0,
  );
  return (
    <fieldset
      aria-label={benchmark.name}
      className="grid min-w-0 grid-cols-2 gap-2 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none sm:pl-6"
    >
      {run.payloads.length > 1 && (
        <LabelledSelect
          label="Payload"
          required
          value={mapping.payload}
          options={choices(run.payloads.map((payload) => payload.name))}
          onChange={(payload) => onChange({ payload })}
        />
      )}
      {points.some((items) => items !== null) && (
        <LabelledSelect
          label="Items"
          required={!points.includes(null)}
          value={String(mapping.items ?? "")}
          options={[
            { value: "", label: points.includes(null) ? "As uploaded" : "Choose" },
            ...points.flatMap((n) => (n === null ? [] : [{ value: String(n), label: count(n) }])),
          ]}
          onChange={(items) => onChange({ items: items ? Number(items) : null })}
        />
      )}
      <LabelledSelect
        label="Format"
        required
        value={mapping.format}
        options={choices(formatsOf(run.sizes), formatLabel)}
        onChange={(format) => onChange({ format })}
      />
      <TextField
        label="Codec"
        required
        placeholder="android/moshi"
        value={mapping.codec}
        onChange={(event) => onChange({ codec: event.target.value })}
      />
      <LabelledSelect
        label="Metric"
        required
        value={mapping.metric}
        options={choices(metrics, metricLabel)}
        onChange={(metric) => onChange({ metric })}
      />
      <TextField
        label="Messages a call"
        type="number"
        required
        min={1}
        value={mapping.messages || ""}
        onChange={(event) => onChange({ messages: Number(event.target.value) })}
      />
    </fieldset>
  );
}

function choices(values: readonly string[], label = (value: string) => value): Option[] {
  const known = values.map((value) => ({ value, label: label(value) }));
  return [{ value: "", label: "Choose" }, ...known];
}
