import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { formatColor, formatLabel } from "@/lib/formats";

export const TONES = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-soft text-accent",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};
export type Tone = keyof typeof TONES;

export function Badge({
  tone = "neutral",
  className,
  ...rest
}: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      {...rest}
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-full px-2 font-medium text-xs tracking-normal",
        TONES[tone],
        className,
      )}
    />
  );
}

/** A format's colour, beside its name or beside `children`. */
export function FormatName({ format, children }: { format: string; children?: ReactNode }) {
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap">
      <span className="size-2.5 shrink-0 rounded-xs" style={{ background: formatColor(format) }} />
      {children ?? formatLabel(format)}
    </span>
  );
}
