import type { Measurement, Size } from "@/api/types";
import type { Series } from "@/charts/lines";
import type { View } from "@/features/run/view";
import { pointName } from "@/features/run/wording";
import { formatColor } from "@/lib/formats";

export type Point = Pick<Size, "payload" | "items">;
/** `id` is the format or the codec. */
export type SweepSeries = Series & { id: string };

/** The selected payload's sweep points, or else one point for each payload. */
export function pointsOf({ run, payload, items }: View): { points: Size[]; swept: boolean } {
  const distinct = (rows: Size[]) => [
    ...new Map(rows.map((row) => [pointName(row.payload, row.items), row])).values(),
  ];
  const sweep = distinct(run.sizes.filter((row) => row.payload === payload && row.items !== null));
  if (sweep.length > 1) {
    return { points: sweep.sort((a, b) => (a.items ?? 0) - (b.items ?? 0)), swept: true };
  }
  const json = run.sizes.filter((row) => row.format === "json" && row.items === items);
  return { points: json.sort((a, b) => a.bytes / a.messages - b.bytes / b.messages), swept: false };
}

export function samePoint(a: Point, b: Point): boolean {
  return a.payload === b.payload && a.items === b.items;
}

export function seriesOf<Row extends Size | Measurement>(
  view: View,
  points: Point[],
  rows: Row[],
  read: { label: (row: Row) => string; value: (row: Row) => number; baseline?: string | null },
): SweepSeries[] {
  const groups = Map.groupBy(rows, read.label);
  const valuesOf = (group: Row[] = []) =>
    points.map((point) => {
      const row = group.find((each) => samePoint(each, point));
      return row ? read.value(row) : Number.NaN;
    });
  const base = valuesOf(groups.get(read.baseline ?? ""));
  return view.formats.flatMap((format) =>
    [...groups]
      .filter(([, group]) => group[0]?.format === format)
      .map(([label, group]) => ({
        id: group[0] && "codec" in group[0] ? label : format,
        label: group.some((row) => row.fidelity === "lossy") ? `${label} (lossy)` : label,
        color: formatColor(format),
        baseline: label === read.baseline,
        values: valuesOf(group)
          .map((value, index) => (view.choices.relative ? value / (base[index] ?? 0) : value))
          .map((value) => (Number.isFinite(value) ? value : null)),
      })),
  );
}
