import type { View } from "@/features/run/view";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { bytes, change } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { Card, Section } from "@/ui/layout";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import { NumberField } from "./network-fields";

const DEFAULT_RATE = 100;

export function Traffic({ view: { analysis, choices, shown } }: { view: View }) {
  const formats = Map.groupBy(
    analysis?.end_to_end.traffic.filter(shown) ?? [],
    (row) => row.format,
  );
  if (formats.size === 0) return null;
  return (
    <Section
      id="traffic"
      title="Traffic a month"
      description="What a steady stream of these messages adds up to, and how that compares with JSON + gzip."
      actions={
        <NumberField label="Messages a second" name="rate" value={choices.rate ?? DEFAULT_RATE} />
      }
    >
      <Card>
        <Table label="Traffic a month, by format">
          <thead>
            <tr>
              <Th>Format</Th>
              {COMPRESSIONS_AND_NONE.map((name) => (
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
                {COMPRESSIONS_AND_NONE.map((name) => {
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
    </Section>
  );
}
