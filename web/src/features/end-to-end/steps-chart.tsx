import { useState } from "react";
import type { Schemas } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { Legend } from "@/charts/legend";
import { INK } from "@/charts/text";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { formatColor } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import { change, decimal, duration } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { Button } from "@/ui/button";
import { Checkbox } from "@/ui/field";

type Model = Schemas["EndToEnd"];
type Delivery = Schemas["Delivery"];

const QUICKEST = 12;

export function stepsOf({ analysis }: View) {
  const isPartial = analysis?.partial_reads && analysis.selection.time_metric !== "decode_read";
  return [
    { key: "round_trip_ns", label: "Round trip", opacity: 0.18 },
    { key: "transfer_ns", label: "Transfer", opacity: 0.42 },
    { key: "decompress_ns", label: "Decompress", opacity: 0.68 },
    { key: "decode_ns", label: isPartial ? "Read chosen fields" : "Decode and read", opacity: 1 },
  ] as const;
}

export function StepsChart({
  view,
  model,
  deliveries,
}: {
  view: View;
  model: Model;
  deliveries: Delivery[];
}) {
  const { choices, environment, analysis } = view;
  const [all, setAll] = useState(false);
  const steps = stepsOf(view).slice(choices.withoutRoundTrip ? 1 : 0);
  const total = (delivery: Delivery) => steps.reduce((sum, step) => sum + delivery[step.key], 0);
  const isBaselineCodec = ({ codec }: Delivery) => codec === analysis?.selection.baseline_codec;
  const baseline = model.deliveries.find(
    (each) =>
      isBaselineCodec(each) && each.compression === analysis?.selection.baseline_compression,
  );

  // Deliveries come quickest first, so a codec's first one has its best compression.
  const best = [...groupBy(deliveries, ({ codec }) => codec).values()].map(([first]) => first);
  const shown = deliveries.filter(
    (each) => all || each === baseline || best.slice(0, QUICKEST).includes(each),
  );
  const rows = shown.map((delivery): BarRow => {
    const label = withCompression(delivery.codec, delivery.compression);
    const value = total(delivery);
    const parts = steps.map((step) => ({ ...step, value: delivery[step.key] }));
    const measured =
      delivery.measured_ns === null ? "" : ` (${duration(delivery.measured_ns)} measured)`;
    return {
      id: `${label} ${delivery.format}`,
      label: label + measured,
      color: formatColor(delivery.format),
      value,
      parts,
      text: duration(value),
      baseline: delivery === baseline,
      note: baseline && {
        text: delivery === baseline ? "baseline" : change(value / total(baseline)),
      },
      warning: delivery.lossy ? "lossy" : undefined,
      tooltip: [label, ...parts.map((part) => `${part.label}: ${duration(part.value)}`)].join("\n"),
    };
  });

  const { bandwidth_mbps, round_trip_ms } = model.network;
  const roundTrip = choices.withoutRoundTrip
    ? "without the round trip"
    : `with a ${decimal(round_trip_ms)} ms round trip`;
  return (
    <ChartCard
      title="Time to usable data"
      source={environment?.label}
      badge={<SelfReported environment={environment} />}
      caption={`Modelled for one message at ${decimal(bandwidth_mbps)} Mbit/s, ${roundTrip}`}
    >
      <Legend entries={steps.map((step) => ({ ...step, color: INK }))} />
      <Bars rows={rows} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Checkbox
          checked={choices.withoutRoundTrip}
          onChange={({ target }) => updateUrl({ "round-trip": target.checked ? "hidden" : null })}
        >
          Leave out the round trip
        </Checkbox>
        {(all || shown.length < deliveries.length) && (
          <Button size="sm" onClick={() => setAll(!all)}>
            {all ? "Show the best of each codec" : `Show all ${deliveries.length} combinations`}
          </Button>
        )}
      </div>
    </ChartCard>
  );
}
