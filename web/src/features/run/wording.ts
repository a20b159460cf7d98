import type { Measurement, Ratio, Schemas } from "@/api/types";
import { amount, change, count, plural, times } from "@/lib/numbers";

/** How a figure stands against the baseline, in a word or a number. */
export function standingNote({
  standing,
  finding,
  relative,
}: Pick<Ratio, "standing" | "finding"> & { relative: number }) {
  if (standing === "baseline") return { text: "baseline" };
  if (standing === "tie") return { text: finding === "equivalent" ? "same" : "unclear" };
  if (standing === "estimate") return { text: `≈ ${change(relative).replace("≈ ", "")}` };
  return { text: change(relative), good: standing === "better" };
}

const FINDINGS: Record<NonNullable<Ratio["finding"]>, string> = {
  better: "clearly better",
  worse: "clearly worse",
  equivalent: "equivalent",
  inconclusive: "too close to tell",
};

export function findingText(ratio: { standing: string | null; finding: Ratio["finding"] }): string {
  if (ratio.standing === "baseline") return "the baseline";
  return ratio.finding ? FINDINGS[ratio.finding] : "an estimate, from too few samples to judge";
}

export function intervalText({ low, high, unit }: Measurement): string | undefined {
  if (low === null || high === null) return undefined;
  return `${amount(low, unit)} to ${amount(high, unit)}`;
}

export function ratioText({ ratio, low, high }: Pick<Ratio, "ratio" | "low" | "high">): string {
  const interval = low !== null && high !== null ? ` (${times(low)} to ${times(high)})` : "";
  return times(ratio) + interval;
}

export function pointName(payload: string, items: number | null): string {
  return items === null ? payload : `${payload}, ${plural(items, "item")}`;
}

export function compressedWith(compression: string): string {
  return compression === "none" ? "uncompressed" : `with ${compression}`;
}

export type Way = Pick<Schemas["Choice"], "delivery" | "batch" | "compression">;

/** As in "in Kafka batches of 100, with zstd". */
export function sentAs({ delivery, batch, compression }: Way): string {
  if (delivery === "kafka") {
    return `in Kafka batches of ${count(batch ?? 1)}, ${compressedWith(compression)}`;
  }
  if (delivery === "single" || compression === "none") return compressedWith(compression);
  return delivery === "stream" ? `in a ${compression} stream` : `with a ${compression} dictionary`;
}

export function withCompression(name: string, compression: string): string {
  return compression === "none" ? name : `${name} + ${compression}`;
}

export function compressionOptions(names: readonly string[]) {
  return names.map((name) => ({ value: name, label: name === "none" ? "None" : name }));
}
