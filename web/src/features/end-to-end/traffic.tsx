import type { View } from "@/features/run/view";
import { groupBy } from "@/lib/group-by";
import { bytes, change } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { Card } from "@/ui/layout";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";

export function Traffic({ view: { analysis, compressions, shown } }: { view: View }) {
  const formats = groupBy(analysis?.end_to_end.traffic.filter(shown) ?? [], (row) => row.format);
  return (
    <Card>
      <Table label="Traffic a month, by format">
        <thead>
          <tr>
            <Th>Format</Th>
            {compressions.map((name) => (
              <Th key={name} numeric className="pr-20!">
                {name === "none" ? "Uncompressed" : name}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...formats].map(([format, rows]) => (
            <tr key={format}>
              <RowHeader>
                <FormatName format={format} />
                {rows[0]?.lossy && (
                  <Badge tone="warn" className="ml-2">
                    Lossy
                  </Badge>
                )}
              </RowHeader>
              {compressions.map((name) => {
                const row = rows.find((each) => each.compression === name);
                const saved = row?.saved ?? null;
                return (
                  <Td key={name} numeric className="pr-4!">
                    {row ? bytes(row.bytes_per_month) : <NotAvailable />}
                    <span
                      className={`inline-block w-16 text-xs ${saved && saved > 0 && !row?.lossy ? "text-good" : "text-muted"}`}
                    >
                      {saved !== null && change(1 - saved)}
                    </span>
                  </Td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
