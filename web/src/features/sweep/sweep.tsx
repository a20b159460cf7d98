import type { Analysis, Measurement, Size } from "@/api/types";
import { ChartCard } from "@/charts/chart-card";
import { Lines, type Series } from "@/charts/lines";
import { EnvironmentSelect, SelfReported } from "@/features/run/environment-name";
import { sizeWith, type View } from "@/features/run/view";
import { compressedWith, pointName } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { metricLabel, metricMeaning } from "@/lib/metrics";
import { amount, compactCount, decimal, roundAmount, times, type Unit } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Section } from "@/ui/layout";
import { Empty } from "@/ui/states";

type Point = Pick<Size, "payload" | "items">;

const SCALES = [
  { value: "log", label: "Log" },
  { value: "linear", label: "Linear" },
] as const;
const MOST_CROSSOVERS = 4;

/** The selected payload's sweep points, or else one point for each payload. */
function pointsOf({ run, payload, items }: View): { points: Size[]; swept: boolean } {
  const distinct = (rows: Size[]) => [
    ...new Map(rows.map((row) => [pointName(row.payload, row.items), row])).values(),
  ];
  const sweep = distinct(run.sizes.filter((row) => row.payload === payload && row.items !== null));
  if (sweep.length > 1) {
    return { points: sweep.sort((a, b) => (a.items ?? 0) - (b.items ?? 0)), swept: true };
  }
  const json = run.sizes.filter((row) => row.format === "json" && row.items === items);
  return { points: json.sort((a, b) => a.bytes / a.messages - b.bytes / b.messages), swept: false };
}

export function Sweep({ view }: { view: View }) {
  const { run, choices, environment } = view;
  const { points, swept } = pointsOf(view);
  if (points.length < 2) return null;
  const path = run.payloads.find(({ name }) => name === view.payload)?.sweep_path;
  const synthetic = points.some((point) => point.synthetic)
    ? " Hollow points have more items than the sample, so the rest were synthesised."
    : "";

  const sizes = seriesOf(view, points, run.sizes, {
    label: (row) => formatLabel(row.format),
    value: (row) => (sizeWith(row, choices.compression) ?? Number.NaN) / row.messages,
    baseline: formatLabel(view.baselineFormat),
  });
  const measured = (metric: string) =>
    seriesOf(
      view,
      points,
      run.measurements.filter(
        (row) => row.environment === environment?.id && row.metric === metric,
      ),
      {
        label: (row) => row.codec,
        value: (row) => row.value,
        baseline: view.analysis?.selection.baseline_codec,
      },
    );
  const shared = { view, points, swept };

  return (
    <Section
      id="sweep"
      title={swept ? "As the payload grows" : "Across the payloads"}
      description={
        swept
          ? `By the number of items in ${path || "the list"}.${synthetic}`
          : "Smallest payload first. The best format for one may not be the best for another."
      }
      actions={
        <>
          <EnvironmentSelect view={view} className="w-48" />
          <Segmented
            label="Scale"
            value={choices.scale}
            options={SCALES}
            onChange={(scale) => updateUrl({ scale: scale === "log" ? null : scale })}
          />
        </>
      }
    >
      <div className={environment ? "grid gap-4 lg:grid-cols-3" : undefined}>
        <SweepChart {...shared} metric="size" unit="bytes" series={sizes} />
        {environment && (
          <>
            <SweepChart
              {...shared}
              metric={view.timeMetric}
              unit="ns"
              series={measured(view.timeMetric)}
            />
            <SweepChart
              {...shared}
              metric={view.memoryMetric}
              unit="bytes"
              series={measured(view.memoryMetric)}
            />
          </>
        )}
      </div>
    </Section>
  );
}

function samePoint(a: Point, b: Point): boolean {
  return a.payload === b.payload && a.items === b.items;
}

function seriesOf<Row extends Size | Measurement>(
  view: View,
  points: Point[],
  rows: Row[],
  read: { label: (row: Row) => string; value: (row: Row) => number; baseline?: string | null },
): Series[] {
  const groups = Map.groupBy(rows, read.label);
  const valuesOf = (group: Row[] = []) =>
    points.map((point) => {
      const row = group.find((each) => samePoint(each, point));
      return row ? read.value(row) : Number.NaN;
    });
  const base = valuesOf(groups.get(read.baseline ?? ""));
  return view.formats.flatMap((format) =>
    [...groups]
      .filter(([, group]) => group[0]?.format === format)
      .map(([label, group]) => ({
        label: group.some((row) => row.fidelity === "lossy") ? `${label} (lossy)` : label,
        color: formatColor(format),
        baseline: label === read.baseline,
        values: valuesOf(group)
          .map((value, index) => (view.choices.relative ? value / (base[index] ?? 0) : value))
          .map((value) => (Number.isFinite(value) ? value : null)),
      })),
  );
}

interface SweepChartProps {
  view: View;
  points: Size[];
  swept: boolean;
  metric: string;
  unit: Unit;
  series: Series[];
}

function SweepChart({ view, points, swept, metric, unit, series }: SweepChartProps) {
  const { choices, environment } = view;
  const isSize = metric === "size";
  const indexOf = (point: Point) => points.findIndex((each) => samePoint(each, point));
  const crossovers = (view.analysis?.crossovers ?? [])
    .filter(
      (each) => each.metric === metric && indexOf(each.before) >= 0 && indexOf(each.after) >= 0,
    )
    .sort((a, b) => Number(b.kind === "lead") - Number(a.kind === "lead"));
  const marked = crossovers.slice(0, MOST_CROSSOVERS);
  const what = isSize
    ? `One message, ${compressedWith(choices.compression)}`
    : metricMeaning(metric);

  return (
    <ChartCard
      title={`${isSize ? "Size" : metricLabel(metric)} by ${swept ? "items" : "payload"}`}
      source={isSize ? undefined : environment?.label}
      badge={!isSize && <SelfReported environment={environment} />}
      caption={choices.relative ? `${what}, relative to the baseline` : what}
      placeholder={series.length === 0 && <Empty title="Not available" />}
      footer={crossovers.length > 0 && <Crossovers crossovers={crossovers} />}
    >
      <Lines
        scale={choices.scale}
        series={series}
        points={points.map(({ payload, items, synthetic }) => ({
          x: swept ? (items ?? 0) : undefined,
          tick: swept ? compactCount(items ?? 0) : payload,
          title: pointName(payload, items) + (synthetic ? " (synthetic)" : ""),
          hollow: synthetic,
        }))}
        marks={marked.map(({ items, before, after }, index) => ({
          x: swept ? (items ?? after.items ?? 0) : (indexOf(before) + indexOf(after)) / 2,
          label: `${index + 1}`,
        }))}
        write={(value) => (choices.relative ? times(value) : amount(value, unit))}
        writeTick={(value) => (choices.relative ? `${decimal(value)}×` : roundAmount(value, unit))}
      />
    </ChartCard>
  );
}

function Crossovers({ crossovers }: { crossovers: Analysis["crossovers"] }) {
  return (
    <ol aria-label="Crossovers" className="list-inside list-decimal border-t pt-2 text-ink">
      {crossovers.map(({ sentence }) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ol>
  );
}
