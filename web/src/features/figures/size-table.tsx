import { Download } from "lucide-react";
import { sourceUrl } from "@/api/source";
import type { Size } from "@/api/types";
import { isChanged, sizeWith, type View } from "@/features/run/view";
import { formatLabel } from "@/lib/formats";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { bytes, count, times } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { buttonClass } from "@/ui/button";
import { Card, CardHeader } from "@/ui/layout";
import { NotAvailable, RowActions, RowHeader, Table, Td, Th } from "@/ui/table";

export function SizeTable({ view }: { view: View }) {
  const { run, source, sizes, baselineSize, choices } = view;
  const messages = sizes[0]?.messages ?? 1;
  const exact = sizes.filter((size) => !view.isLossy(size));
  const downloadable = run.visibility === "data";

  function cell(size: Size, compression: string) {
    const value = sizeWith(size, compression);
    if (value === undefined) return <NotAvailable />;
    const base = baselineSize && sizeWith(baselineSize, compression);
    const least = Math.min(...exact.map((each) => sizeWith(each, compression) ?? Infinity));
    return (
      <span className={value === least && exact.includes(size) ? "font-bold" : undefined}>
        {choices.relative && base ? times(value / base) : count(value)}
      </span>
    );
  }

  return (
    <Card>
      <CardHeader
        title="Sizes"
        description={`${choices.relative ? `Relative to ${formatLabel(view.baselineFormat)}` : "In bytes"}. The smallest exact figure of a column is bold.`}
      />
      <Table label="Sizes">
        <thead>
          <tr>
            <Th>Format</Th>
            <Th>Fidelity</Th>
            {COMPRESSIONS_AND_NONE.map((name) => (
              <Th key={name} numeric>
                {name === "none" ? "Uncompressed" : `${name} ${run.options.levels[name]}`}
              </Th>
            ))}
            {messages > 1 && <Th numeric>Mean of {count(messages)} messages</Th>}
            {downloadable && <Th numeric>{messages > 1 ? "First message" : "Encoded"}</Th>}
          </tr>
        </thead>
        <tbody>
          {sizes
            .toSorted((a, b) => a.bytes - b.bytes)
            .map((size) => (
              <tr key={size.format}>
                <RowHeader>
                  <FormatName format={size.format} />
                  {size === baselineSize && <Badge className="ml-2">Baseline</Badge>}
                </RowHeader>
                <Td className="text-muted">
                  {exact.includes(size) ? (
                    "Exact"
                  ) : (
                    <Badge tone="warn">{isChanged(size) ? "Lossy" : "Lossy elsewhere"}</Badge>
                  )}
                </Td>
                {COMPRESSIONS_AND_NONE.map((name) => (
                  <Td key={name} numeric>
                    {cell(size, name)}
                  </Td>
                ))}
                {messages > 1 && <Td numeric>{bytes(size.bytes / size.messages)}</Td>}
                {downloadable && (
                  <RowActions>
                    <a
                      download
                      href={sourceUrl(source, `/encoded/${size.format}`, {
                        payload: size.payload,
                        items: size.items,
                      })}
                      aria-label={`Download as ${formatLabel(size.format)}`}
                      className={buttonClass({ variant: "quiet", size: "sm" })}
                    >
                      <Download aria-hidden className="size-3.5" />
                    </a>
                  </RowActions>
                )}
              </tr>
            ))}
        </tbody>
      </Table>
    </Card>
  );
}
