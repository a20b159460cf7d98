import { useState } from "react";
import { decimal } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { TextField } from "@/ui/field";
import { RANGES } from "./choices";

interface NumberFieldProps {
  label: string;
  name: keyof typeof RANGES;
  value?: number;
  /** It may be emptied. */
  optional?: boolean;
  whole?: boolean;
  className?: string;
}

/** Applies each valid number as it is typed, and leaves half-typed text alone. */
export function NumberField(props: NumberFieldProps) {
  const { label, name, value, optional, whole, className = "w-24" } = props;
  const [typed, setTyped] = useState<string>();
  const [min, max] = RANGES[name];
  function valid(text: string) {
    if (text === "") return optional;
    const number = Number(text);
    return number >= min && number <= max && (!whole || Number.isInteger(number));
  }
  return (
    <TextField
      type="number"
      step={whole ? 1 : "any"}
      {...{ label, min, max, className }}
      value={typed ?? value ?? ""}
      aria-invalid={typed !== undefined && !valid(typed)}
      title={`From ${decimal(min)} to ${decimal(max)}`}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (valid(target.value)) updateUrl({ [name]: target.value });
      }}
    />
  );
}
