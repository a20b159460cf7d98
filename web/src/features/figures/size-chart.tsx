import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { sizeWith, type View } from "@/features/run/view";
import { compressedWith } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { bytes, change, plural, times } from "@/lib/numbers";
import { Loading } from "@/ui/states";

export function SizeChart({ view, compression }: { view: View; compression: string }) {
  const { sizes, baselineSize, choices } = view;
  const base = baselineSize && sizeWith(baselineSize, compression);
  const messages = sizes[0]?.messages ?? 1;

  const rows = sizes.map((size): BarRow => {
    const value = sizeWith(size, compression);
    const label = formatLabel(size.format);
    const row = {
      id: size.format,
      label,
      color: formatColor(size.format),
      warning: size.fidelity === "lossy" ? "lossy" : undefined,
    };
    if (value === undefined) return { ...row, value: null, text: "not available" };
    const baseline = size === baselineSize;
    const mean = messages > 1 ? `, ${bytes(value / messages)} a message` : "";
    const ratio = base ? value / base : undefined;
    const note = baseline ? "baseline" : ratio !== undefined && change(ratio);
    return {
      ...row,
      value,
      baseline,
      text: choices.relative && ratio !== undefined ? times(ratio) : bytes(value),
      note: note ? { text: note, good: !row.warning && value < (base ?? 0) } : undefined,
      tooltip: `${label}: ${plural(value, "byte")}${mean}`,
    };
  });

  const what = messages > 1 ? `Total of ${plural(messages, "message")}, each` : "One message,";
  return (
    <ChartCard
      title={compression === "none" ? "Size" : `Size with ${compression}`}
      caption={`${what} ${compressedWith(compression)}${sizes[0]?.synthetic ? ", synthetic" : ""}`}
      placeholder={rows.length === 0 && <Loading label="Encoding" rows={6} />}
    >
      <Bars rows={rows} />
    </ChartCard>
  );
}
