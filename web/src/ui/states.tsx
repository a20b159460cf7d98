import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { type Problem, problemOf } from "@/api/problem";
import { TONES, type Tone } from "./badge";
import { Button } from "./button";
import { Message } from "./message";

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, action, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : undefined}
      className={clsx("flex flex-wrap items-start gap-2.5 rounded-lg p-3 text-sm", TONES[tone])}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 basis-56">
        {title && <p className="font-semibold">{title}</p>}
        <div className="whitespace-pre-line text-ink">{children}</div>
      </div>
      {action && <div className="text-ink">{action}</div>}
    </div>
  );
}

export function ProblemNotice({ problem, action }: { problem: Problem; action?: ReactNode }) {
  const { title, detail, file, line, column } = problem;
  const place = [file, line && `line ${line}`, line && column && `column ${column}`].filter(
    Boolean,
  );
  return (
    <Notice tone="bad" title={title} action={action}>
      <Message text={detail} />
      {!detail.includes(place.slice(0, 2).join(", ")) && (
        <span className="mt-1 block font-mono text-xs">{place.join(", ")}</span>
      )}
    </Notice>
  );
}

/** Shows nothing while there is no error. */
export function ErrorNotice({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  if (!error) return null;
  return (
    <ProblemNotice
      problem={problemOf(error)}
      action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
    />
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="flex flex-col items-center gap-1 px-6 py-12 text-center">
      {Icon && <Icon aria-hidden strokeWidth={1.5} className="mb-2 size-7 text-muted" />}
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-md text-muted text-sm">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function Loading({ label, rows = 4 }: { label: string; rows?: number }) {
  const widths = Array.from({ length: rows }, (_, row) => `${35 + (60 * row) / rows}%`);
  return (
    <div role="status" className="flex flex-col gap-4 p-4">
      <span className="text-muted text-sm">{label}</span>
      {widths.map((width) => (
        <div key={width} style={{ width }} className="h-3 rounded bg-sunken" />
      ))}
    </div>
  );
}

export function ProgressBar({ label, fraction }: { label: string; fraction: number }) {
  const percent = Math.round(100 * Math.min(1, Math.max(0, fraction)));
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className="h-1.5 overflow-hidden rounded-full bg-line"
    >
      <div
        className="h-full rounded-full bg-accent motion-safe:transition-[width]"
        style={{ width: `${Math.max(percent, 2)}%` }}
      />
    </div>
  );
}
