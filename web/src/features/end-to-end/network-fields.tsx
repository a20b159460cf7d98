import { useState } from "react";
import type { Analysis } from "@/api/types";
import { NETWORK_RANGES } from "@/features/run/choices";
import { decimal } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { LabelledSelect, TextField } from "@/ui/field";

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

interface NumberFieldProps {
  label: string;
  name: keyof typeof NETWORK_RANGES;
  value: number;
}

/** Applies each valid number as it is typed, and leaves half-typed text alone. */
export function NumberField({ label, name, value }: NumberFieldProps) {
  const [typed, setTyped] = useState<string>();
  const [min, max] = NETWORK_RANGES[name];
  const valid = (text: string) => text !== "" && Number(text) >= min && Number(text) <= max;
  const invalid = typed !== undefined && !valid(typed);
  return (
    <TextField
      label={label}
      type="number"
      step="any"
      {...{ min, max }}
      className={name === "rate" ? "w-32" : "w-24"}
      value={typed ?? value}
      aria-invalid={invalid}
      title={`From ${decimal(min)} to ${decimal(max)}`}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (valid(target.value)) updateUrl({ [name]: target.value });
      }}
    />
  );
}
