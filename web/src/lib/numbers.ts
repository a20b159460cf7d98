// A fixed locale, so that the server and the browser render the same text.
const THREE_DIGITS = new Intl.NumberFormat("en-US", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const UP_TO_THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

const UNITS = { bytes: ["B", "kB", "MB", "GB", "TB", "PB"], ns: ["ns", "µs", "ms", "s"] };
export type Unit = keyof typeof UNITS;

function scaled(value: number, unit: Unit, digits: Intl.NumberFormat): string {
  const names = UNITS[unit];
  let step = 0;
  // From 999.5 up, three digits would round to "1,000".
  while (step < names.length - 1 && Math.abs(value) / 1000 ** step >= 999.5) step += 1;
  const whole = step === 0 && Number.isInteger(value);
  return `${(whole ? WHOLE : digits).format(value / 1000 ** step)} ${names[step]}`;
}

/** Three significant digits and a unit: "1.20 kB", "58 B", "5.21 µs". */
export function amount(value: number, unit: Unit): string {
  return scaled(value, unit, THREE_DIGITS);
}

/** Like `amount`, without trailing zeros, for an axis. */
export function roundAmount(value: number, unit: Unit): string {
  return scaled(value, unit, UP_TO_THREE_DIGITS);
}

export function bytes(value: number): string {
  return amount(value, "bytes");
}

export function duration(ns: number): string {
  return amount(ns, "ns");
}

export function count(value: number): string {
  return WHOLE.format(value);
}

export function compactCount(value: number): string {
  return COMPACT.format(value);
}

export function decimal(value: number): string {
  return UP_TO_THREE_DIGITS.format(value);
}

export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

export function times(ratio: number): string {
  return `${ratio >= 0.1 && ratio < 1 ? ratio.toFixed(2) : THREE_DIGITS.format(ratio)}×`;
}

export function percent(fraction: number): string {
  const value = Math.abs(fraction) * 100;
  if (value > 0 && value < 0.05) return "<0.1%";
  return `${(value < 10 || (value > 99 && value < 100) ? TENTHS : WHOLE).format(value)}%`;
}

export function signed(value: number, write: (magnitude: number) => string): string {
  if (value === 0) return write(0);
  return `${value < 0 ? "−" : "+"}${write(Math.abs(value))}`;
}

/** A ratio to the baseline as people say it: "−42%", "+8.0%", "3.10×". */
export function change(ratio: number): string {
  if (ratio === 1) return "same";
  if (ratio >= 2) return times(ratio);
  if (ratio > 0 && ratio < 0.001) return "−99.9%";
  if (Math.abs(ratio - 1) < 0.0005) return "≈ same";
  return signed(ratio - 1, percent);
}
