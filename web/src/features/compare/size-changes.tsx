import type { Schemas } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { compressedWith } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { bytes, change, count } from "@/lib/numbers";
import { useUrlChoice } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Section } from "@/ui/layout";
import { FieldChanges } from "./field-changes";
import { letterOf } from "./sides";

type Comparison = Schemas["Comparison"];
type SizeChange = Schemas["SizeChange"];

function sizeOf(row: SizeChange, side: "base" | "head", compression: string): number | null {
  return compression === "none" ? row[side] : (row[`${side}_compressed`][compression] ?? null);
}

export function SizeChanges({ comparisons }: { comparisons: Comparison[] }) {
  const [compression, choose] = useUrlChoice("compression", COMPRESSIONS_AND_NONE);
  const all = comparisons.flatMap(({ sizes }) => sizes);
  const baseSize = (row: SizeChange) => sizeOf(row, "base", compression) ?? Number.MAX_VALUE;
  const bases = [...new Map(all.map((row) => [row.format, row])).values()].sort(
    (a, b) => baseSize(a) - baseSize(b),
  );

  function bar(format: string, row: SizeChange | undefined, side: "base" | "head"): BarRow {
    const value = row ? sizeOf(row, side, compression) : null;
    const base = row && sizeOf(row, "base", compression);
    const compared = side === "head" && value !== null && base;
    return {
      id: format,
      label: formatLabel(format),
      color: formatColor(format),
      value,
      text: value === null ? "not available" : bytes(value),
      note: compared ? { text: change(value / base), good: value < base } : undefined,
      warning: row?.[`${side}_fidelity`] === "lossy" ? "lossy" : undefined,
      tooltip: value === null ? undefined : `${formatLabel(format)}: ${count(value)} bytes`,
    };
  }
  const charts = [
    { run: comparisons[0]?.base, rows: bases.map((row) => bar(row.format, row, "base")) },
    ...comparisons.map(({ head, sizes }) => ({
      run: head,
      rows: bases.map(({ format }) =>
        bar(
          format,
          sizes.find((row) => row.format === format),
          "head",
        ),
      ),
    })),
  ];
  const limit = Math.max(1, ...charts.flatMap(({ rows }) => rows.map((row) => row.value ?? 0)));

  return (
    <Section
      id="sizes"
      title="Sizes"
      actions={
        <Segmented
          hideLabel
          label="Compression"
          value={compression}
          options={COMPRESSIONS_AND_NONE.map((value) => ({
            value,
            label: value === "none" ? "Uncompressed" : value,
          }))}
          onChange={choose}
        />
      }
    >
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] gap-4">
        {charts.map(({ run, rows }, index) => (
          <ChartCard
            key={run?.id}
            title={`Size in ${letterOf(index)}`}
            source={run?.name}
            caption={`All messages, ${compressedWith(compression)}${index > 0 ? ", against A" : ""}`}
          >
            <Bars ordered rows={rows} limit={limit} />
          </ChartCard>
        ))}
      </div>
      {comparisons.map((comparison, index) => (
        <FieldChanges
          key={comparison.head.id}
          sizes={comparison.sizes}
          letter={letterOf(index + 1)}
        />
      ))}
    </Section>
  );
}
