import type { Schemas } from "@/api/types";
import type { BarRow } from "@/charts/bar-shape";
import { Bars } from "@/charts/bars";
import { ChartCard } from "@/charts/chart-card";
import { compressedWith, sentAs, type Way } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { bytes, change, count } from "@/lib/numbers";
import { updateUrl, useUrlChoice } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Select } from "@/ui/field";
import { Section } from "@/ui/layout";
import { FieldChanges } from "./field-changes";
import { letterOf } from "./sides";

type Comparison = Schemas["Comparison"];
type SizeChange = Schemas["SizeChange"];

const sentKey = ({ delivery, batch }: Way) => (batch ? `${delivery}-${batch}` : delivery);

function sentLabel({ delivery, batch }: Way): string {
  if (batch) return `In Kafka batches of ${count(batch)}`;
  return { single: "One by one", stream: "In a stream" }[delivery as string] ?? "With a dictionary";
}

/** The way in the address, and those that the runs were measured in. */
function useWay(sizes: SizeChange[]) {
  const alone = COMPRESSIONS_AND_NONE.map(
    (compression): Way => ({ delivery: "single", batch: null, compression }),
  );
  const ways = [...alone, ...sizes.flatMap((row) => row.deliveries)];
  const labels = new Map(ways.map((way) => [sentKey(way), sentLabel(way)]));
  const [sent] = useUrlChoice("sent", ["single", ...labels.keys()]);
  const alike = ways.filter((way) => sentKey(way) === sent);
  const [usual = "none", ...others] = new Set(alike.map((way) => way.compression));
  const [compression, choose] = useUrlChoice("compression", [usual, ...others]);
  const { delivery = "single", batch = null } = alike[0] ?? {};
  return {
    way: { delivery, batch, compression },
    labels,
    compressions: [usual, ...others],
    choose,
  };
}

/** One by one, the total of all messages. Otherwise the bytes of one. */
function sizeOf(row: SizeChange, side: "base" | "head", way: Way): number | null {
  const { delivery, compression } = way;
  if (delivery !== "single") {
    const same = (each: Way) => sentKey(each) === sentKey(way) && each.compression === compression;
    return row.deliveries.find(same)?.[side] ?? null;
  }
  return compression === "none" ? row[side] : (row[`${side}_compressed`][compression] ?? null);
}

export function SizeChanges({ comparisons }: { comparisons: Comparison[] }) {
  const all = comparisons.flatMap(({ sizes }) => sizes);
  const { way, labels, compressions, choose } = useWay(all);
  const caption =
    way.delivery === "single"
      ? `All messages, ${compressedWith(way.compression)}`
      : `A message, ${sentAs(way)}`;
  const baseSize = (row: SizeChange) => sizeOf(row, "base", way) ?? Number.MAX_VALUE;
  const bases = [...new Map(all.map((row) => [row.format, row])).values()].sort(
    (a, b) => baseSize(a) - baseSize(b),
  );

  function bar(format: string, row: SizeChange | undefined, side: "base" | "head"): BarRow {
    const value = row ? sizeOf(row, side, way) : null;
    const base = row && sizeOf(row, "base", way);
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
        <>
          {labels.size > 1 && (
            <Select
              aria-label="Sent"
              className="w-52"
              value={sentKey(way)}
              options={[...labels].map(([value, label]) => ({ value, label }))}
              onChange={(sent) => updateUrl({ sent: sent === "single" ? null : sent })}
            />
          )}
          <Segmented
            hideLabel
            label="Compression"
            value={way.compression}
            options={compressions.map((value) => ({
              value,
              label: value === "none" ? "Uncompressed" : value,
            }))}
            onChange={choose}
          />
        </>
      }
    >
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] gap-4">
        {charts.map(({ run, rows }, index) => (
          <ChartCard
            key={run?.id}
            title={`Size in ${letterOf(index)}`}
            source={run?.name}
            caption={`${caption}${index > 0 ? ", against A" : ""}`}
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
