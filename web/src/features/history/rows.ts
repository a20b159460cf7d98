import type { Schemas } from "@/api/types";
import { count } from "@/lib/numbers";

type Point = Schemas["HistoryPoint"];
type Size = Schemas["HistorySize"];

/** One run of a branch: the chosen payload's size in each format, and how it moved. */
export interface Row {
  point: Point;
  previous?: Point;
  label: string;
  sizes: Record<string, number | undefined>;
  changes: Record<string, number | undefined>;
  changed: boolean;
}

/** Where every run has one payload, it is the same one whatever its file was called. */
export function subjectsOf(points: Point[]): (size: Size) => string {
  const lone = points.every(({ sizes }) => new Set(sizes.map((size) => size.payload)).size <= 1);
  const latest = points.at(-1)?.sizes[0]?.payload;
  return ({ payload, items }) =>
    `${(lone && latest) || payload}${items === null ? "" : `, ${count(items)} items`}`;
}

export function rowsOf(
  points: Point[],
  chosen: (size: Size) => boolean,
  compression: string,
): Row[] {
  const rows: Row[] = [];
  for (const point of points) {
    const last = rows.at(-1);
    const row: Row = {
      point,
      previous: last?.point,
      label: point.commit?.slice(0, 7) ?? point.created_at.slice(0, 10),
      sizes: {},
      changes: {},
      changed: false,
    };
    for (const { format, bytes, compressed } of point.sizes.filter(chosen)) {
      const [size, before] = [compressed[compression] ?? bytes, last?.sizes[format]];
      row.sizes[format] = size;
      row.changes[format] = before === undefined ? undefined : size - before;
      row.changed ||= Boolean(row.changes[format]);
    }
    rows.push(row);
  }
  return rows;
}
