import type { Analysis, Size } from "@/api/types";
import { ChartCard } from "@/charts/chart-card";
import { Lines } from "@/charts/lines";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { pointName, sentAs } from "@/features/run/wording";
import { metricLabel, metricMeaning } from "@/lib/metrics";
import { amount, compactCount, decimal, roundAmount, times } from "@/lib/numbers";
import { Disclosure } from "@/ui/layout";
import { Empty } from "@/ui/states";
import { type Point, type SweepSeries, samePoint } from "./series";

const MOST_MARKED = 3;

export interface Axis {
  view: View;
  points: Size[];
  swept: boolean;
}

interface SweepChartProps extends Axis {
  /** A metric, "size" or "end_to_end". */
  metric: string;
  series: SweepSeries[];
  /** Each line names its own compression. */
  mixed?: boolean;
}

export function SweepChart({ view, points, swept, metric, series, mixed }: SweepChartProps) {
  const { choices, environment } = view;
  const isSize = metric === "size";
  const indexOf = (point: Point) => points.findIndex((each) => samePoint(each, point));
  const drawn = (id: string) => series.some((line) => line.id === id);
  const crossovers = (view.analysis?.crossovers ?? [])
    .filter((each) => each.metric === metric && drawn(each.ahead_before) && drawn(each.ahead_after))
    .filter((each) => indexOf(each.before) >= 0 && indexOf(each.after) >= 0)
    .sort((a, b) => Number(b.kind === "lead") - Number(a.kind === "lead"));
  const marked = crossovers.slice(0, MOST_MARKED);
  const unit = isSize || metric.startsWith("memory_") ? "bytes" : "ns";
  const sent = mixed ? "" : `, ${sentAs(view)}`;
  const network = view.analysis?.end_to_end.network.label;
  const [name, what] = {
    size: ["Size", `One message${sent}`],
    end_to_end: ["End to end", `Modelled on ${network}${sent}`],
  }[metric] ?? [metricLabel(metric), metricMeaning(metric)];

  return (
    <ChartCard
      title={mixed ? `${name} of the two` : `${name} by ${swept ? "items" : "payload"}`}
      source={isSize ? undefined : environment?.label}
      badge={!isSize && <SelfReported environment={environment} />}
      caption={
        choices.relative ? `${what}, relative to the ${mixed ? "first" : "baseline"}` : `${what}`
      }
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
  const items = crossovers.map(({ sentence }) => <li key={sentence}>{sentence}</li>);
  const rest = items.slice(MOST_MARKED);
  return (
    <div className="flex flex-col gap-1 border-t pt-2 text-ink">
      <ol aria-label="Crossovers" className="list-decimal pl-4">
        {items.slice(0, MOST_MARKED)}
      </ol>
      {rest.length > 0 && (
        <Disclosure summary={`${rest.length} more`}>
          <ul className="list-disc pl-4">{rest}</ul>
        </Disclosure>
      )}
    </div>
  );
}
