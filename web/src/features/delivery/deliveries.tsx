import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { read } from "@/api/source";
import { NumberField } from "@/features/run/number-field";
import type { View } from "@/features/run/view";
import { count } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { Checkbox, LabelledSelect } from "@/ui/field";
import { Card, Section } from "@/ui/layout";
import { ErrorNotice, Loading } from "@/ui/states";
import { BatchChart } from "./batch-chart";
import { WayTable } from "./way-table";

const DELIVERIES = [
  { value: "single", label: "One by one" },
  { value: "dictionary", label: "With a dictionary" },
  { value: "stream", label: "In a stream" },
  { value: "kafka", label: "In Kafka batches" },
];

export function Deliveries({ view }: { view: View }) {
  // One message has no other way to travel, and the verdict says so when asked.
  return view.sizes.some((size) => size.messages > 1) && <Measured view={view} />;
}

function Measured({ view }: { view: View }) {
  const { source, choices, payload, items } = view;
  const options = { key_bytes: choices.key, registry: choices.registry };
  const { data, error, refetch } = useQuery({
    queryKey: ["deliveries", source, options],
    queryFn: ({ signal }) => read(source, "/deliveries", { query: options, signal }),
    // A 202 has no items.
    refetchInterval: ({ state }) => (state.data && !state.data.items ? 1000 : false),
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
  const here = (row: { payload: string; items: number | null }) =>
    row.payload === payload && row.items === items;
  const rows = data?.items?.filter(here);
  const batches = [...new Set(rows?.flatMap((row) => row.batch ?? []))];
  const reasons = data?.skipped?.filter(here).map(({ reason }) => reason) ?? [];

  return (
    <Section
      id="delivery"
      title="As the messages travel"
      description="Compressed together, messages share their field names: much of what a binary format saves."
      actions={
        <>
          <LabelledSelect
            label="Sent"
            className="w-40"
            value={view.delivery}
            options={DELIVERIES}
            onChange={(delivery) => updateUrl({ delivery, batch: null, compression: null })}
          />
          {view.delivery === "kafka" && (
            <>
              <LabelledSelect
                label="Batch"
                className="w-20"
                value={`${view.batch}`}
                options={batches.map((batch) => ({ value: `${batch}`, label: count(batch) }))}
                onChange={(batch) => updateUrl({ batch })}
              />
              <NumberField optional whole label="Key, bytes" name="key" value={choices.key} />
              <Checkbox
                className="h-8"
                checked={choices.registry ?? false}
                onChange={({ target }) => updateUrl({ registry: target.checked ? "yes" : null })}
              >
                Schema registry
              </Checkbox>
            </>
          )}
        </>
      }
    >
      <ErrorNotice error={error} onRetry={refetch} />
      {rows ? (
        <div className="grid gap-4 lg:grid-cols-2">
          <BatchChart
            view={view}
            rows={rows}
            notes={[...new Set([...(data?.notes ?? []), ...reasons])]}
          />
          <WayTable view={view} rows={rows} />
        </div>
      ) : (
        !error && (
          <Card>
            <Loading label="Measuring batches, streams and a dictionary" rows={6} />
          </Card>
        )
      )}
    </Section>
  );
}
