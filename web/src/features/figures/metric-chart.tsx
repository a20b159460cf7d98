import type { Environment, Measurement } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { SelfReported } from "@/features/run/environment-name";
import { isActive, type View } from "@/features/run/view";
import {
  findingText,
  intervalText,
  pointName,
  ratioText,
  standingNote,
} from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import { isCodecMetric, metricLabel, metricMeaning } from "@/lib/metrics";
import { amount, times } from "@/lib/numbers";
import { Empty, Loading } from "@/ui/states";

interface MetricChartProps {
  view: View;
  environment: Environment;
  metric: string;
  onOpen: (measurement: Measurement) => void;
}

/** One metric in one environment: figures from different environments never share a chart. */
export function MetricChart({ view, environment, metric, onOpen }: MetricChartProps) {
  const all = view.measurements.filter(
    (row) =>
      row.environment === environment.id &&
      (row.metric === metric || (isCodecMetric(metric) && isCodecMetric(row.metric))),
  );
  const measured = all.filter((row) => row.metric === metric);
  const waiting = isActive(view.run) && environment.kind === "worker";

  const byCodec = groupBy(all, (row) => `${row.codec} ${row.format}`);
  const rows = [...byCodec].flatMap(([id, figures]): BarRow[] => {
    const row = figures.find((each) => each.metric === metric) ?? figures[0];
    if (!row) return [];
    // A device may report one codec for several formats.
    const ambiguous = all.some((each) => each.codec === row.codec && each.format !== row.format);
    const label = ambiguous ? `${row.codec}, ${formatLabel(row.format)}` : row.codec;
    const bar = { id, label, color: formatColor(row.format) };
    if (row.metric === metric) return [{ ...bar, ...figure(view, row), onOpen: () => onOpen(row) }];
    return [{ ...bar, value: null, text: waiting ? "waiting" : "not available" }];
  });

  const absent = waiting ? (
    <Loading label="Waiting for its turn" rows={6} />
  ) : (
    <Empty title="Not available">This was not measured here for the selected formats.</Empty>
  );
  return (
    <ChartCard
      title={metricLabel(metric)}
      source={environment.label}
      badge={<SelfReported environment={environment} />}
      caption={`${metricMeaning(metric)}, per message`}
      placeholder={measured.length === 0 && absent}
    >
      <Bars rows={rows} />
    </ChartCard>
  );
}

function figure(view: View, row: Measurement) {
  const ratio = view.ratioOf(row);
  const absolute = amount(row.value, row.unit);
  const interval = intervalText(row);
  const lossy = view.isLossy(row);
  const note = ratio && standingNote(ratio);
  const lines = [
    `${row.codec} (${formatLabel(row.format)}): ${absolute}`,
    `${metricLabel(row.metric)}, ${pointName(row.payload, row.items)}`,
    interval && `Interval: ${interval}`,
    ratio && `Compared sample by sample: ${ratioText(ratio)}, ${findingText(ratio)}`,
    ...row.warnings,
    "Select to see what was timed.",
  ];
  return {
    value: row.value,
    low: row.low,
    high: row.high,
    text: view.choices.relative && ratio ? times(ratio.relative) : absolute,
    baseline: ratio?.standing === "baseline",
    note: note && { ...note, good: note.good && !lossy },
    warning: lossy ? "lossy" : row.flags[0]?.kind,
    tooltip: lines.filter(Boolean).join("\n"),
  };
}
