import { Download } from "lucide-react";
import { sourceUrl } from "@/api/source";
import type { View } from "@/features/run/view";
import { sentAs } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { bytes, change, duration, plural } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { buttonClass } from "@/ui/button";
import { Card, CardHeader } from "@/ui/layout";
import { RowHeader, Table, Td, Th } from "@/ui/table";
import { type Row, sameWay } from "./batch-chart";

/** CPU beside bytes, for the way that is selected. */
export function WayTable({ view, rows }: { view: View; rows: Row[] }) {
  const exactly = rows.find((row) => sameWay(row, view));
  const way = exactly ?? {
    delivery: "single" as const,
    batch: null,
    compression: view.compression,
  };
  const sent = rows.filter((row) => sameWay(row, way));
  const base = sent.find((row) => row.format === view.baselineFormat)?.bytes_per_message;
  const timed = way.compression !== "none";
  return (
    <Card>
      <CardHeader
        title={`Sent ${way.delivery === "single" ? "one by one, " : ""}${sentAs(way)}`}
        description={`For one message.${timed ? " Times are estimates of a worker's CPU." : ""}`}
      />
      <Table label="The selected delivery, by format">
        <thead>
          <tr>
            <Th>Format</Th>
            <Th numeric>Size</Th>
            <Th numeric>Change</Th>
            {timed && <Th numeric>Compress</Th>}
            {timed && <Th numeric>Decompress</Th>}
            {way.delivery === "dictionary" && <Th numeric>Dictionary</Th>}
          </tr>
        </thead>
        <tbody>
          {sent
            .filter(view.shown)
            .sort((a, b) => a.bytes_per_message - b.bytes_per_message)
            .map((row) => (
              <tr key={row.format}>
                <RowHeader>
                  <FormatName format={row.format} />
                  {view.isLossy(row) && (
                    <Badge tone="warn" className="ml-2">
                      Lossy
                    </Badge>
                  )}
                </RowHeader>
                <Td numeric>{bytes(row.bytes_per_message)}</Td>
                <Td numeric className="text-muted">
                  {row.format === view.baselineFormat
                    ? "baseline"
                    : base && change(row.bytes_per_message / base)}
                </Td>
                {timed && <Td numeric>{duration(row.compress_ns)}</Td>}
                {timed && <Td numeric>{duration(row.decompress_ns)}</Td>}
                {way.delivery === "dictionary" && <Dictionary view={view} row={row} />}
              </tr>
            ))}
        </tbody>
      </Table>
    </Card>
  );
}

function Dictionary({ view, row }: { view: View; row: Row }) {
  const { format, payload, items, pays_after } = row;
  const size = bytes(row.dictionary_bytes ?? 0);
  const pays = pays_after ? `Pays off after ${plural(pays_after, "message")}` : "Never pays off";
  return (
    <Td numeric title={pays} className="py-0!">
      {view.run.visibility === "data" ? (
        <a
          download
          href={sourceUrl(view.source, `/dictionaries/${format}`, { payload, items })}
          aria-label={`Download the dictionary for ${formatLabel(format)}, ${size}`}
          className={buttonClass({ variant: "quiet", size: "sm" })}
        >
          {size} <Download aria-hidden className="size-3.5" />
        </a>
      ) : (
        size
      )}
    </Td>
  );
}
