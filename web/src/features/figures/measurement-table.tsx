import { TriangleAlert } from "lucide-react";
import type { Environment, Measurement } from "@/api/types";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { intervalText, standingNote } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import {
  isCodecMetric,
  isCompressionMetric,
  metricLabel,
  metricMeaning,
  metricsOf,
  ROUND_TRIP,
} from "@/lib/metrics";
import { amount, percent, times } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { Card, CardHeader, Disclosure } from "@/ui/layout";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";

interface TableProps {
  view: View;
  onOpen: (measurement: Measurement) => void;
}

export function MeasurementTables({
  environment,
  ...props
}: TableProps & { environment: Environment }) {
  const rows = props.view.measurements.filter((row) => row.environment === environment.id);
  const codecs = rows.filter((row) => isCodecMetric(row.metric));
  const compressors = rows.filter((row) => isCompressionMetric(row.metric));
  const transports = rows.filter((row) => row.metric === ROUND_TRIP);
  if (rows.length === 0) return null;
  return (
    <Card>
      <CardHeader
        title={
          <>
            {environment.label}
            <SelfReported environment={environment} />
          </>
        }
        description="Per message. Under each figure: its interval, and its standing against the baseline. A triangle marks a warning."
      />
      {codecs.length > 0 && (
        <Figures {...props} label={`Codecs, ${environment.label}`} rows={codecs} />
      )}
      {compressors.length > 0 && (
        <Disclosure summary="Compression" className="border-t [&>div]:mt-0 [&>summary]:p-3">
          <Figures {...props} label={`Compression, ${environment.label}`} rows={compressors} />
        </Disclosure>
      )}
      {transports.length > 0 && (
        <Disclosure summary="Transport" className="border-t [&>div]:mt-0 [&>summary]:p-3">
          <Figures {...props} label={`Transport, ${environment.label}`} rows={transports} />
        </Disclosure>
      )}
    </Card>
  );
}

/** "decompress_gzip" and "decompress_zstd" share a column, since the row names the library. */
function columnOf(metric: string): string {
  return metricLabel(metric).replace(/^(Compress|Decompress), .*/, "$1");
}

function Figures({ label, rows, ...props }: TableProps & { label: string; rows: Measurement[] }) {
  const columns = groupBy(metricsOf(rows), columnOf);
  const headline = (figures: Measurement[]) =>
    figures.find((row) => row.metric === props.view.timeMetric)?.value ?? Number.MAX_VALUE;
  const lines = [...groupBy(rows, (row) => `${row.codec} ${row.format}`)].sort(
    ([a, first], [b, second]) => headline(first) - headline(second) || (a < b ? -1 : 1),
  );

  return (
    <Table label={label}>
      <thead>
        <tr>
          <Th>Codec</Th>
          {[...columns].map(([column, [metric = ""]]) => (
            <Th key={column} numeric title={metricMeaning(metric)}>
              {column}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(([key, figures]) => (
          <tr key={key}>
            <RowHeader className="py-1!">
              {figures[0] && <Codec row={figures[0]} lossy={props.view.isLossy(figures[0])} />}
            </RowHeader>
            {[...columns.keys()].map((column) => {
              const row = figures.find((each) => columnOf(each.metric) === column);
              return (
                <Td key={column} numeric className="py-1!">
                  {row ? <Figure {...props} row={row} /> : <NotAvailable />}
                </Td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Codec({ row, lossy }: { row: Measurement; lossy: boolean }) {
  return (
    <>
      <FormatName format={row.format}>
        <span className="max-w-72 truncate">{row.codec}</span>
        {lossy && <Badge tone="warn">Lossy</Badge>}
      </FormatName>
      <span className="block pl-4.5 font-normal text-muted text-xs">{formatLabel(row.format)}</span>
    </>
  );
}

function Figure({ view, row, onOpen }: TableProps & { row: Measurement }) {
  const ratio = view.ratioOf(row);
  const note = ratio && standingNote(ratio);
  const { value, low, high } = row;
  const spread = low !== null && high !== null && value > 0 ? (high - low) / 2 / value : 0;
  return (
    <button
      type="button"
      title={[intervalText(row), ...row.warnings].filter(Boolean).join("\n")}
      onClick={() => onOpen(row)}
      className="-mx-1.5 min-h-6 rounded-md px-1.5 text-right hover:bg-sunken"
    >
      <span className="block font-medium">
        {row.warnings.length > 0 && (
          <TriangleAlert
            role="img"
            aria-label={row.flags.map((flag) => flag.kind).join(", ")}
            className="mr-1 mb-0.5 inline size-3 text-warn"
          />
        )}
        {view.choices.relative && ratio ? times(ratio.relative) : amount(value, row.unit)}
      </span>
      <span className="block text-muted text-xs">
        {spread >= 0.0005 && `±${percent(spread)}${note ? " · " : ""}`}
        <span className={note?.good ? "text-good" : undefined}>{note?.text}</span>
      </span>
    </button>
  );
}
