import type { Source } from "@/api/source";
import type { Schemas } from "@/api/types";
import { useReadOnly } from "@/features/projects/queries";
import { findingText, ratioText } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import { isCompressionMetric, metricLabel, metricMeaning, metricsOf } from "@/lib/metrics";
import { amount, change } from "@/lib/numbers";
import { useUrlChoice } from "@/lib/url-state";
import { Badge, FormatName } from "@/ui/badge";
import { Select } from "@/ui/field";
import { Card, CardHeader, Section } from "@/ui/layout";
import { Notice } from "@/ui/states";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import { MeasureTogether, togetherText } from "./measure-together";
import { letterOf } from "./sides";

type Comparison = Schemas["Comparison"];
/** `side` counts the runs after the base. */
type Row = Schemas["MeasurementChange"] & { side: number };

interface TimingsProps {
  source: Source;
  comparisons: Comparison[];
  attempted: boolean;
}

export function Timings({ source, comparisons, attempted }: TimingsProps) {
  const rows = comparisons.flatMap(({ measurements }, side) =>
    measurements.map((row) => ({ ...row, side })),
  );
  const projects = comparisons.flatMap(({ base, head }) => [base.project, head.project]);
  const readOnly = useReadOnly(source, ...projects);
  const metrics = metricsOf(rows);
  const [metric, choose] = useUrlChoice("metric", [metrics[0] ?? "", ...metrics]);
  const measured = comparisons.every((each) => each.measured_together);
  const labels = new Map(comparisons.flatMap((each) => Object.entries(each.environments)));
  const devices = new Set(comparisons.flatMap((each) => each.devices));
  const onWorkers = rows.filter(
    (row) => !devices.has(row.head_environment ?? row.base_environment ?? ""),
  );
  const nameOf = (id: string) => `${labels.get(id)}${devices.has(id) ? " (self-reported)" : ""}`;
  const panels = groupBy(
    rows.filter((row) => row.metric === metric),
    (row) => {
      const ids = [row.base_environment, row.head_environment].filter((id) => id !== null);
      return [...new Set(ids.map(nameOf))].join(" and ");
    },
  );

  return (
    <Section
      id="timings"
      title="Time and memory"
      actions={
        metrics.length > 1 && (
          <Select
            aria-label="Metric"
            value={metric}
            options={metrics.map((value) => ({ value, label: metricLabel(value) }))}
            onChange={choose}
          />
        )
      }
    >
      {"runs" in source && !readOnly ? (
        <MeasureTogether
          runs={source.runs}
          codecs={[...new Set(onWorkers.map((row) => row.codec))]}
          measured={measured}
          attempted={attempted}
        />
      ) : (
        rows.length > 0 && (
          <Notice tone={measured ? "good" : "accent"}>{togetherText(measured)}</Notice>
        )
      )}
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(34rem,100%),1fr))] items-start gap-4">
        {[...panels].map(([label, panel]) => (
          <Card key={label}>
            <CardHeader title={label} description={`${metricMeaning(metric)}, per message`} />
            <TimingTable label={label} rows={panel} sides={comparisons.map((_, side) => side)} />
          </Card>
        ))}
      </div>
    </Section>
  );
}

function TimingTable({ label, rows, sides }: { label: string; rows: Row[]; sides: number[] }) {
  const lines = groupBy(
    rows.toSorted((a, b) => (a.base ?? a.head ?? 0) - (b.base ?? b.head ?? 0)),
    (row) => `${row.codec} ${row.format}`,
  );
  return (
    <Table label={label}>
      <thead>
        <tr>
          <Th>Codec</Th>
          <Th numeric>A</Th>
          {sides.map((side) => (
            <Th key={side} numeric>
              {letterOf(side + 1)}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...lines].map(
          ([key, [first, ...others]]) =>
            first && (
              <tr key={key}>
                <RowHeader>
                  <FormatName format={first.format}>
                    {first.codec}
                    {isCompressionMetric(first.metric) && `, ${formatLabel(first.format)}`}
                  </FormatName>
                </RowHeader>
                <Td numeric>
                  {first.base === null ? <NotAvailable /> : amount(first.base, first.unit)}
                </Td>
                {sides.map((side) => (
                  <Td key={side} numeric>
                    <Head row={[first, ...others].find((row) => row.side === side)} />
                  </Td>
                ))}
              </tr>
            ),
        )}
      </tbody>
    </Table>
  );
}

function Head({ row }: { row?: Row }) {
  if (!row || row.head === null) return <NotAvailable />;
  const { standing, ratio, unit } = row;
  const words =
    unit === "ns" ? { better: "faster", worse: "slower" } : { better: "less", worse: "more" };
  const clear = standing === "better" || standing === "worse";
  return (
    <>
      {standing && ratio !== null && (
        <Badge
          className="sm:mr-2"
          tone={clear ? (standing === "better" ? "good" : "bad") : "neutral"}
          title={ratioText({ ...row, ratio })}
        >
          {clear
            ? `${words[standing]}: ${change(ratio)}`
            : standing === "tie"
              ? findingText(row)
              : `≈ ${change(ratio)}`}
        </Badge>
      )}
      <span className="block min-w-16 sm:inline-block">{amount(row.head, unit)}</span>
    </>
  );
}
