import type { Size } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import type { Compression } from "@/features/run/choices";
import { sizeWith, type View } from "@/features/run/view";
import { compressedWith, sentAs } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { bytes, change, plural, times } from "@/lib/numbers";
import { Loading } from "@/ui/states";

export function SizeChart({ view, compression }: { view: View; compression: Compression }) {
  const { sizes, baselineSize, choices } = view;
  const sent = view.analysis?.end_to_end.traffic.filter((row) => row.compression === compression);
  const delivery = sent?.[0]?.delivery ?? "single";
  // Other deliveries may be measured on a part of the sample, so they have a mean and no total.
  const messages = delivery === "single" ? (sizes[0]?.messages ?? 1) : 1;
  const bytesOf = (size: Size) =>
    delivery === "single"
      ? sizeWith(size, compression)
      : sent?.find((row) => row.format === size.format)?.wire_bytes;
  const base = baselineSize && bytesOf(baselineSize);

  const rows = sizes.map((size): BarRow => {
    const value = bytesOf(size);
    const label = formatLabel(size.format);
    const row = {
      id: size.format,
      label,
      color: formatColor(size.format),
      warning: view.isLossy(size) ? "lossy" : undefined,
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
  const caption =
    delivery === "single"
      ? `${what} ${compressedWith(compression)}`
      : `A message, ${sentAs({ delivery, batch: view.batch, compression })}`;
  return (
    <ChartCard
      title={compression === "none" ? "Size" : `Size with ${compression}`}
      caption={`${caption}${sizes[0]?.synthetic ? ", synthetic" : ""}`}
      placeholder={rows.length === 0 && <Loading label="Encoding" rows={6} />}
    >
      <Bars rows={rows} />
    </ChartCard>
  );
}
