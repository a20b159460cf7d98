import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface HeadingProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, description, actions }: HeadingProps) {
  return (
    <header className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        <h1 className="wrap-anywhere font-semibold text-2xl tracking-tight">{title}</h1>
        {description && <div className="wrap-anywhere mt-1 text-muted text-sm">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

export function Section({
  id,
  title,
  description,
  actions,
  children,
}: HeadingProps & { id: string; children: ReactNode }) {
  return (
    <section id={id} aria-labelledby={`${id}-title`} className="mt-6 flex min-w-0 flex-col gap-4">
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-80">
          <h2 id={`${id}-title`} className="wrap-anywhere font-semibold text-lg tracking-tight">
            {title}
          </h2>
          {description && (
            <p className="wrap-anywhere mt-0.5 max-w-3xl text-muted text-sm">{description}</p>
          )}
        </div>
        {actions && <div className="flex min-w-0 flex-wrap items-end gap-3">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ className, ...rest }: ComponentProps<"div">) {
  return (
    <div
      {...rest}
      className={clsx("min-w-0 overflow-clip rounded-xl border bg-surface", className)}
    />
  );
}

export function CardHeader({ title, description, actions }: HeadingProps) {
  return (
    <div className="flex items-start justify-between gap-3 px-4 pt-3.5 pb-2">
      <div className="wrap-anywhere min-w-0">
        <h3 className="flex flex-wrap items-center gap-x-2 font-semibold">{title}</h3>
        {description && <div className="text-muted text-xs leading-5">{description}</div>}
      </div>
      {actions && <div className="flex shrink-0 items-center gap-1">{actions}</div>}
    </div>
  );
}

export function Disclosure({
  summary,
  children,
  ...rest
}: ComponentProps<"details"> & { summary: ReactNode }) {
  return (
    // A browser cannot point at a faulty field that is folded away, and would do nothing.
    <details {...rest} onInvalid={(event) => event.currentTarget.toggleAttribute("open", true)}>
      <summary className="flex w-fit list-none items-center gap-1 font-medium text-muted text-sm hover:text-ink">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 [[open]>summary>&]:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3">{children}</div>
    </details>
  );
}

/** Names and values, in two columns. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-4 gap-y-1 text-sm">
      {facts.map(([name, value]) => (
        <div key={name} className="wrap-anywhere contents">
          <dt className="text-muted">{name}</dt>
          <dd className="min-w-0">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
