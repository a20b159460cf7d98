import type { Analysis } from "@/api/types";
import { NumberField } from "@/features/run/number-field";
import { updateUrl } from "@/lib/url-state";
import { LabelledSelect } from "@/ui/field";

export function NetworkFields({ network, presets }: Analysis["end_to_end"]) {
  const options = presets.map(({ id, label }) => ({ value: id, label }));
  return (
    <>
      <LabelledSelect
        label="Network"
        className="w-32"
        value={network.id}
        options={
          network.id === "custom" ? [...options, { value: "custom", label: "Custom" }] : options
        }
        onChange={(id) => updateUrl({ network: id, mbps: null, rtt: null })}
      />
      <NumberField label="Mbit/s" name="mbps" value={network.bandwidth_mbps} />
      <NumberField label="Round trip, ms" name="rtt" value={network.round_trip_ms} />
    </>
  );
}
