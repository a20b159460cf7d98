/** A bar may be this many times the typical one before it is cut short. */
const OUTLIER = 4;

/**
 * Where a bar chart's axis ends. Outliers lie beyond it and are drawn with a break, so that one
 * slow codec does not flatten the rest. The baseline always fits.
 */
export function axisLimit(values: number[], baseline = 0): number {
  const sorted = values.filter((value) => value > 0).sort((a, b) => a - b);
  const typical = Math.max(sorted[Math.floor(sorted.length / 2)] ?? 0, baseline);
  const fitting = sorted.filter((value) => value <= typical * OUTLIER);
  const longest = fitting.at(-1) ?? 1;
  return fitting.length < sorted.length ? longest * 1.25 : longest;
}

export type Scale = "log" | "linear";

export interface Axis {
  domain: [number, number];
  ticks: number[];
}

export function axisFor(values: number[], scale: Scale): Axis {
  return scale === "log" ? logAxis(values) : linearAxis(values);
}

function linearAxis(values: number[]): Axis {
  const most = Math.max(...values, 1);
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= most / 4) ?? 10);
  const steps = Math.ceil(most / step);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => index * step);
  return { domain: [0, steps * step], ticks };
}

const FINE = [1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9];

function logAxis(values: number[]): Axis {
  const positive = values.filter((value) => value > 0);
  if (positive.length === 0) return { domain: [1, 10], ticks: [1, 10] };
  const least = Math.min(...positive) / 1.15;
  const most = Math.max(...positive) * 1.15;
  const decades = Math.log10(most / least);
  const factors =
    decades < 0.3
      ? FINE
      : decades < 0.8
        ? [1, 1.5, 2, 3, 4, 5, 7]
        : decades < 2.2
          ? [1, 2, 5]
          : [1];
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(least)); power <= most; power *= 10) {
    ticks.push(...factors.map((factor) => factor * power));
  }
  return { domain: [least, most], ticks: ticks.filter((tick) => tick >= least && tick <= most) };
}
