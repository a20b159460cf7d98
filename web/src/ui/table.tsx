import clsx from "clsx";
import { MoveHorizontal } from "lucide-react";
import { type ComponentProps, type ReactNode, useCallback, useState } from "react";

/** When it does not fit, it scrolls sideways and says so. Put it in a `Card`. */
export function Table({ label, children }: { label: string; children: ReactNode }) {
  const [cut, setCut] = useState(false);
  const watch = useCallback((table: HTMLTableElement) => {
    const frame = table.parentElement ?? table;
    const sizes = new ResizeObserver(() => setCut(table.offsetWidth > frame.clientWidth + 1));
    sizes.observe(table);
    sizes.observe(frame);
    return () => sizes.disconnect();
  }, []);
  return (
    <>
      {cut && (
        <p className="flex items-center justify-end gap-1 px-4 pt-2 text-muted text-xs">
          <MoveHorizontal aria-hidden className="size-3.5" />
          Scroll sideways for more columns
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section aria-label={label} tabIndex={0} className={FRAME}>
        <table
          ref={watch}
          aria-label={label}
          className="w-full text-left text-sm [&_tbody_tr]:border-t"
        >
          {children}
        </table>
      </section>
    </>
  );
}

const FRAME = "relative overflow-x-auto -outline-offset-2";
const CELL = "px-3 py-2 first:pl-4 last:pr-4";

export function Th({ numeric, className, ...rest }: ComponentProps<"th"> & { numeric?: boolean }) {
  return (
    <th
      scope="col"
      {...rest}
      className={clsx(
        CELL,
        "whitespace-nowrap font-medium text-muted text-xs",
        numeric && "text-right",
        className,
      )}
    />
  );
}

/** A row's name, which stays in view while the rest scrolls. */
export function RowHeader({ className, ...rest }: ComponentProps<"th">) {
  return (
    <th
      scope="row"
      {...rest}
      className={clsx(
        CELL,
        "left-0 whitespace-nowrap bg-surface font-medium normal-nums sm:sticky",
        className,
      )}
    />
  );
}

export function Td({ numeric, className, ...rest }: ComponentProps<"td"> & { numeric?: boolean }) {
  return (
    <td {...rest} className={clsx(CELL, numeric && "whitespace-nowrap text-right", className)} />
  );
}

/** A row's buttons, which stay in view while the rest scrolls. */
export function RowActions({ children }: { children: ReactNode }) {
  return (
    <Td numeric className="sticky right-0 bg-surface py-0!">
      {children}
    </Td>
  );
}

/** Stands for a figure that could not be had, which is never shown as zero. */
export function NotAvailable() {
  return (
    <span className="text-muted" title="Not available">
      <span aria-hidden>n/a</span>
      <span className="sr-only">not available</span>
    </span>
  );
}
