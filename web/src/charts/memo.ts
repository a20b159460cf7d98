import { memo, type ReactNode } from "react";

/**
 * Redraws a chart only when its figures change. Most filters leave most charts as they were, and
 * drawing is what makes a page slow. Functions among the props are not compared.
 */
export function memoChart<Props extends object>(Chart: (props: Props) => ReactNode) {
  return memo(Chart, (old, next) => JSON.stringify(old) === JSON.stringify(next));
}
