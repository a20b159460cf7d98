import type { Schemas } from "@/api/types";
import { ChartCard } from "@/charts/chart-card";
import { Lines } from "@/charts/lines";
import type { View } from "@/features/run/view";
import { compressedWith, sentAs, type Way } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { bytes, count, roundAmount } from "@/lib/numbers";

export type Row = Schemas["DeliverySize"];

export function sameWay(a: Way, b: Way): boolean {
  return a.delivery === b.delivery && a.batch === b.batch && a.compression === b.compression;
}

const TICKS = { single: "Alone", dictionary: "Dict.", stream: "Stream", kafka: "" };

export function BatchChart({ view, rows, notes }: { view: View; rows: Row[]; notes: string[] }) {
  const compression = view.delivery === "kafka" ? view.compression : "zstd";
  const ways = rows.filter((row) => row.format === rows[0]?.format);
  // What has no such compression, such as one message and snappy, is shown as it is usually sent.
  const usual = (delivery: Way["delivery"], otherwise: string) =>
    [compression, otherwise].flatMap((name) =>
      ways.filter((way) => way.delivery === delivery && way.compression === name),
    )[0] ?? [];
  const shown = [
    usual("single", "none"),
    usual("dictionary", "zstd"),
    ...(view.delivery === "stream" ? [ways.filter((way) => sameWay(way, view))] : []),
    ways
      .filter((way) => way.delivery === "kafka" && way.compression === compression)
      .sort((a, b) => (a.batch ?? 0) - (b.batch ?? 0)),
  ].flat();
  const apart = shown.filter((way) => way.delivery !== "kafka");
  const marks = apart.map((way) => `${TICKS[way.delivery]} is ${sentAs(way)}`).join("; ");
  return (
    <ChartCard
      title="Bytes a message by batch size"
      caption={`Kafka batches ${compressedWith(compression)}, framing included. ${marks}`}
      footer={notes.length > 0 && notes.map((note) => <p key={note}>{note}</p>)}
    >
      <Lines
        scale={view.choices.scale}
        points={shown.map((way) => ({
          tick: TICKS[way.delivery] || count(way.batch ?? 0),
          title: `Sent ${way.delivery === "single" ? "one by one, " : ""}${sentAs(way)}`,
          apart: way.delivery !== "kafka",
        }))}
        series={view.sizes.map(({ format }) => ({
          label: formatLabel(format) + (view.isLossy({ format }) ? " (lossy)" : ""),
          color: formatColor(format),
          baseline: format === view.baselineFormat,
          values: shown.map(
            (way) =>
              rows.find((row) => row.format === format && sameWay(row, way))?.bytes_per_message ??
              null,
          ),
        }))}
        write={bytes}
        writeTick={(value) => roundAmount(value, "bytes")}
      />
    </ChartCard>
  );
}
