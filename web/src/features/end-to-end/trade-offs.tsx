import { ChartCard } from "@/charts/chart-card";
import { SizeTimeScatter } from "@/charts/scatter";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { sentAs } from "@/features/run/wording";
import { formatColor } from "@/lib/formats";
import { metricLabel } from "@/lib/metrics";

export function TradeOffs({ view }: { view: View }) {
  const { analysis, environment, shown } = view;
  const dots = (analysis?.trade_offs ?? [])
    .filter((point) => shown(point) && point.bytes > 0 && point.ns > 0)
    .map(({ codec, format, lossy, ...point }) => ({
      ...point,
      label: lossy ? `${codec} (lossy)` : codec,
      color: formatColor(format),
      hollow: lossy,
    }));
  if (!analysis || dots.length === 0) return null;
  const best = dots.filter((dot) => dot.best).map((dot) => dot.label);
  const metric = metricLabel(analysis.selection.time_metric);
  return (
    <ChartCard
      title="Size against time"
      source={environment?.label}
      badge={<SelfReported environment={environment} />}
      caption={`${metric}, ${sentAs(view)}. Log axes; lower left is better`}
      footer={
        best.length > 0 &&
        `Ringed, as nothing exact is both smaller and faster: ${best.join(", ")}.`
      }
    >
      <SizeTimeScatter dots={dots} />
    </ChartCard>
  );
}
