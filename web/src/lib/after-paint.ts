import { startTransition, useEffect, useState } from "react";

const DELAY_MS = 120;

/**
 * `value`, a moment late, so that what is on screen answers first. `useDeferredValue` would not
 * wait, since a change of address is already a transition.
 */
export function useAfterPaint<T>(value: T): T | undefined {
  const [late, setLate] = useState<T>();
  useEffect(() => {
    const timer = setTimeout(() => startTransition(() => setLate(value)), DELAY_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return late;
}
