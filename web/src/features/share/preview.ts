import type { Analysis, Run, Schemas } from "@/api/types";
import { bytes, change } from "@/lib/numbers";

export const PREVIEW_SIZE = { width: 1200, height: 630 };

/** What a chat or a code review shows of a share link. Made only from what the link may read. */
export interface Preview {
  title: string;
  headline: string;
  caption: string;
  bars: { format: string; value: number; text: string; lossy: boolean }[];
}

export function previewOfRun(run: Run, analysis?: Analysis): Preview {
  const { payload, items } = analysis?.selection ?? run.sizes[0] ?? {};
  const bars = run.sizes
    .filter((size) => size.payload === payload && size.items === items)
    .map(({ format, bytes: value, fidelity }) => ({
      format,
      value,
      text: bytes(value),
      lossy: fidelity === "lossy",
    }));
  return {
    title: run.name,
    headline: analysis?.verdict.headline ?? "No results yet.",
    caption: bars.length > 0 ? "Size, uncompressed" : "",
    bars: bars.sort((a, b) => a.value - b.value),
  };
}

export function previewOfComparison({ runs, comparisons }: Schemas["Comparisons"]): Preview {
  const { summary = "", sizes = [] } = comparisons[0] ?? {};
  const point = sizes.findLast(({ base, head }) => base && head);
  const bars = sizes.flatMap(({ payload, items, format, base, head, head_fidelity }) => {
    if (payload !== point?.payload || items !== point.items || !base || !head) return [];
    const text = `${bytes(head)} (${change(head / base)})`;
    return { format, value: head, text, lossy: head_fidelity === "lossy" };
  });
  return {
    title: runs.map(({ name }) => name).join(" and "),
    headline: summary,
    caption: "Size in the second run, against the first",
    bars: bars.sort((a, b) => a.value - b.value),
  };
}
