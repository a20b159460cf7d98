import type { Analysis, Endpoints, Measurement, Run, Schemas, Size } from "@/api/types";
import { sentAs } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { metricLabel } from "@/lib/metrics";
import { amount, bytes, change } from "@/lib/numbers";

export const PREVIEW_SIZE = { width: 1200, height: 630 };

/** What a chat or a code review shows of a share link. Made only from what the link may read. */
export interface Preview {
  title: string;
  headline: string;
  caption: string;
  bars: { format: string; label: string; value: number; text: string; fidelity: string | null }[];
}

/** Its bars are those that the verdict rests on. */
export function previewOfRun(run: Run, analysis?: Analysis): Preview {
  const { selection, verdict } = analysis ?? {};
  const { payload, items } = selection ?? run.sizes[0] ?? {};
  const atPoint = (row: Size | Measurement) => row.payload === payload && row.items === items;
  const words = { title: run.name, headline: verdict?.headline ?? "No results yet." };

  if (selection && (verdict?.priority === "time" || verdict?.priority === "memory")) {
    const metric = selection[`${verdict.priority}_metric`];
    const bars = run.measurements
      .filter(
        (row) => atPoint(row) && row.environment === selection.environment && row.metric === metric,
      )
      .map((row) => ({ ...row, label: row.codec, text: amount(row.value, row.unit) }));
    return { ...words, caption: metricLabel(metric), bars };
  }
  const rows = analysis?.end_to_end.traffic ?? [];
  const sent = rows.filter((row) => row.compression === selection?.compression);
  const bars = sent.map(({ format, wire_bytes: value, lossy }) => ({
    format,
    label: formatLabel(format),
    value,
    text: bytes(value),
    fidelity: lossy ? "lossy" : "exact",
  }));
  const way = selection && sent[0] && sentAs({ ...selection, ...sent[0] });
  return { ...words, caption: way ? `Size of a message, ${way}` : "Size", bars };
}

export function previewOfEndpoints(title: string, { headline, items }: Endpoints): Preview {
  const bars = items.slice(0, 5).flatMap(({ name, advised, saves }) => {
    if (!advised || !saves) return [];
    const text = bytes(Math.round(saves));
    return { format: advised.format, label: name, value: saves, text, fidelity: null };
  });
  return { title, headline, caption: "Bytes saved", bars };
}

export function previewOfComparison({ runs, comparisons }: Schemas["Comparisons"]): Preview {
  const { summary = "", sizes = [] } = comparisons[0] ?? {};
  const point = sizes.findLast(({ base, head }) => base && head);
  const bars = sizes.flatMap(({ payload, items, format, base, head, head_fidelity }) => {
    if (payload !== point?.payload || items !== point.items || !base || !head) return [];
    const text = `${bytes(head)} (${change(head / base)})`;
    return { format, label: formatLabel(format), value: head, text, fidelity: head_fidelity };
  });
  return {
    title: runs.map(({ name }) => name).join(" and "),
    headline: summary,
    caption: "Size in the second run, against the first",
    bars,
  };
}
