import { useSyncExternalStore } from "react";

const neverChanges = () => () => {};

/** A moment in the reader's time zone. The server does not know it, and writes the date alone. */
export function Time({ value }: { value: string }) {
  const text = useSyncExternalStore(
    neverChanges,
    () => new Date(value).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    () => value.slice(0, 10),
  );
  return (
    <time dateTime={value} className="whitespace-nowrap">
      {text}
    </time>
  );
}
