import clsx from "clsx";
import { useId } from "react";
import type { Option } from "./field";

interface ChoicesProps<T extends string, O = Option<T>> {
  label: string;
  value: T;
  options: readonly O[];
  onChange: (value: T) => void;
}

const FOCUS_RING = "has-focus-visible:outline-2 has-focus-visible:outline-accent";

/** A row of radio buttons, for a few short choices. */
export function Segmented<T extends string>({
  label,
  hideLabel,
  value,
  options,
  onChange,
}: ChoicesProps<T> & { hideLabel?: boolean }) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className={hideLabel ? "sr-only" : "mb-1 text-muted text-xs"}>{label}</legend>
      <div className="inline-flex max-w-full flex-wrap rounded-md border bg-sunken p-px">
        {options.map((option) => (
          <label
            key={option.value}
            className={clsx(
              "relative flex h-7 items-center rounded-[5px] px-2.5 font-medium text-sm",
              FOCUS_RING,
              option.value === value ? "bg-surface ring-1 ring-edge" : "text-muted hover:text-ink",
            )}
          >
            <input
              type="radio"
              name={name}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Radio buttons that each need a line of explanation. */
export function RadioCards<T extends string>({
  label,
  value,
  options,
  onChange,
  className,
}: ChoicesProps<T, Option<T> & { hint: string }> & { className?: string }) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-muted text-xs">{label}</legend>
      <div className={clsx("grid gap-2", className)}>
        {options.map((option) => (
          <label
            key={option.value}
            className={clsx(
              "flex cursor-pointer gap-2.5 rounded-lg border p-3 text-sm",
              option.value === value ? "border-accent bg-accent-soft" : "hover:bg-sunken",
            )}
          >
            <input
              type="radio"
              name={name}
              className="mt-0.5 size-4 shrink-0"
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span>
              <span className="block font-medium">{option.label}</span>
              <span className="text-muted">{option.hint}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
