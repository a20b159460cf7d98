import Link from "next/link";
import { ReadersBadge } from "@/features/compare/readers";
import { bytes, signed } from "@/lib/numbers";
import { FormatName } from "@/ui/badge";
import { Card } from "@/ui/layout";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import { Time } from "@/ui/time";
import type { Row } from "./rows";

export function SeriesTable({ rows, formats }: { rows: Row[]; formats: string[] }) {
  return (
    <Card>
      <Table label="Runs of this series">
        <thead>
          <tr>
            <Th>Run</Th>
            <Th>Change</Th>
            {formats.map((format) => (
              <Th key={format} numeric>
                <FormatName format={format} />
              </Th>
            ))}
          </tr>
        </thead>
        <tbody className="tabular-nums">
          {rows.toReversed().map(({ point, previous, label, sizes, changes, changed }) => (
            <tr key={point.run}>
              <RowHeader>
                <Link href={`/runs/${point.run}`} prefetch={false} className="hover:underline">
                  {label}
                </Link>
                <div className="font-normal text-muted text-xs">
                  <Time value={point.created_at} />
                </div>
              </RowHeader>
              <Td className="whitespace-nowrap text-muted">
                {previous && (changed || point.compatibility) ? (
                  <Link
                    href={`/compare?run=${previous.run}&run=${point.run}`}
                    prefetch={false}
                    className="text-accent underline"
                  >
                    What changed
                  </Link>
                ) : (
                  previous && "None"
                )}
                {point.compatibility && (
                  <div className="mt-1">
                    <ReadersBadge found={point.compatibility} />
                  </div>
                )}
              </Td>
              {formats.map((format) => (
                <SizeCell key={format} size={sizes[format]} change={changes[format]} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function SizeCell({ size, change = 0 }: { size?: number; change?: number }) {
  return (
    <Td numeric>
      {size === undefined ? <NotAvailable /> : bytes(size)}
      {change !== 0 && (
        <div className={`text-xs ${change > 0 ? "text-bad" : "text-good"}`}>
          {signed(change, bytes)}
        </div>
      )}
    </Td>
  );
}
