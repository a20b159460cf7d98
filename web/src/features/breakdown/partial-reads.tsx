import type { Schemas } from "@/api/types";
import { ChartCard } from "@/charts/chart-card";
import { Lines } from "@/charts/lines";
import { EnvironmentSelect } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { formatColor } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import { amount, percent, roundAmount } from "@/lib/numbers";
import { Section } from "@/ui/layout";

type Reads = Schemas["PartialReads"];

// Straight lines bend on log axes, so each is drawn through points between its ends.
const STEPS = [0, 1, 2, 3, 4, 5, 6];

export function PartialReads({ view }: { view: View }) {
  const reads = view.analysis?.partial_reads;
  if (!reads) return null;
  return (
    <Section
      id="partial-reads"
      title="Reading only some fields"
      description={reads.summary}
      actions={<EnvironmentSelect view={view} className="w-48" />}
    >
      {reads.share > 0 && reads.share < 1 && <CostChart view={view} reads={reads} />}
    </Section>
  );
}

function CostChart({ view, reads: { share, costs, break_even } }: { view: View; reads: Reads }) {
  const paths = view.run.options.read_paths;
  const baseline = view.analysis?.selection.baseline_codec;
  const shares = STEPS.map((step) => share ** (1 - step / (STEPS.length - 1)));
  // The baseline, and each format's quickest codec at either end.
  const drawn = [...groupBy(costs.filter(view.shown), (cost) => cost.format).values()].flatMap(
    (own) =>
      own.filter(
        (cost, index) =>
          index === 0 || cost.codec === baseline || own.every((c) => c.all_ns >= cost.all_ns),
      ),
  );
  return (
    <ChartCard
      title="Time by the share of values read"
      source={view.environment?.label}
      caption="The two ends are measured. Hollow points assume that every further value costs the same."
      footer={paths.length > 0 && `Chosen fields: ${paths.join(", ")}`}
    >
      <Lines
        scale="log"
        points={shares.map((x) => {
          const hollow = x !== share && x !== 1;
          const title = `${percent(x)} of the values${hollow ? " (estimated)" : ""}`;
          return { x, tick: percent(x), title, hollow };
        })}
        series={drawn.map(({ codec, format, lossy, some_ns, all_ns }) => ({
          label: lossy ? `${codec} (lossy)` : codec,
          color: formatColor(format),
          baseline: codec === baseline,
          values: shares.map((x) => some_ns + ((x - share) / (1 - share)) * (all_ns - some_ns)),
        }))}
        marks={break_even ? [{ x: break_even, label: "Break-even" }] : []}
        write={(value) => amount(value, "ns")}
        writeTick={(value) => roundAmount(value, "ns")}
      />
    </ChartCard>
  );
}
