import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

const CONTROL =
  "h-8 min-w-0 rounded-md border border-edge bg-surface px-2.5 text-sm text-ink aria-invalid:border-bad";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...rest} className={clsx(CONTROL, className)} />;
}

export interface Option<T extends string = string> {
  value: T;
  label: string;
}

interface SelectProps<T extends string> extends Omit<ComponentProps<"select">, "onChange"> {
  value: T;
  options: readonly Option<T>[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({
  options,
  onChange,
  className,
  ...rest
}: SelectProps<T>) {
  return (
    <span className={clsx("relative inline-flex min-w-0", className)}>
      <select
        {...rest}
        onChange={(event) => onChange(event.target.value as T)}
        className={clsx(CONTROL, "w-full appearance-none truncate pr-7")}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-2.5 right-2 size-3.5 text-muted"
      />
    </span>
  );
}

/** A select under a small label, for a row of filters. */
export function LabelledSelect<T extends string>({
  label,
  className,
  ...rest
}: SelectProps<T> & { label: string }) {
  const id = useId();
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-muted text-xs">
        {label}
      </label>
      <Select id={id} {...rest} />
    </div>
  );
}

interface TextFieldProps extends ComponentProps<"input"> {
  label: string;
  hint?: ReactNode;
}

export function TextField({ label, hint, className, ...rest }: TextFieldProps) {
  const id = useId();
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-muted text-xs">
        {label}
      </label>
      <Input id={id} aria-describedby={hint ? `${id}-hint` : undefined} {...rest} />
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Checkbox({ children, className, ...rest }: ComponentProps<"input">) {
  return (
    <label className={clsx("inline-flex cursor-pointer items-center gap-2 text-sm", className)}>
      <input type="checkbox" className="size-4 shrink-0" {...rest} />
      {children}
    </label>
  );
}
