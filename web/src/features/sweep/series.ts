import type { Measurement, Schemas, Size } from "@/api/types";
import type { Series } from "@/charts/lines";
import type { View } from "@/features/run/view";
import { pointName, withCompression } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";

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

type Curve = Schemas["Curve"];
type Values = (number | null)[];

export function metricSeries(view: View, points: Point[], metric: string): SweepSeries[] {
  const rows = view.run.measurements.filter(
    (row) => row.environment === view.environment?.id && row.metric === metric,
  );
  const codecs = [...new Map<string, Measurement>(rows.map((row) => [row.codec, row])).values()];
  const lines = codecs.map((each) => ({
    id: each.codec,
    format: each.format,
    label: each.codec,
    lossy: view.isLossy(each),
    baseline: each.codec === view.analysis?.selection.baseline_codec,
    values: points.map(
      (point) =>
        rows.find((row) => row.codec === each.codec && samePoint(row, point))?.value ?? null,
    ),
  }));
  return drawn(view, lines);
}

/** One line for each format under the selected compression; for time, with each codec. */
export function curveSeries(view: View, points: Point[], key: "bytes" | "total_ns"): SweepSeries[] {
  const { selection, curves } = view.analysis ?? {};
  const idOf = ({ choice }: Curve) => (key === "bytes" ? choice.format : (choice.codec ?? ""));
  const chosen = (curves?.lines ?? []).filter(
    (line) => line.choice.compression === view.compression && idOf(line),
  );
  const baseline = key === "bytes" ? selection?.baseline_format : selection?.baseline_codec;
  const lines = [...new Map(chosen.map((line) => [idOf(line), line]))].map(([id, line]) => ({
    id,
    format: line.choice.format,
    label: key === "bytes" ? formatLabel(id) : id,
    lossy: key === "bytes" ? view.isLossy({ format: id }) : line.lossy,
    baseline: id === baseline,
    values: valuesOf(view, points, line[key]),
  }));
  return drawn(view, lines);
}

/** The first of the two is their baseline. */
export function pairSeries(view: View, points: Point[], pair: Curve[], key: "bytes" | "total_ns") {
  const lines = [...new Set(pair)].map((line, index) => ({
    id: curveLabel(line),
    format: line.choice.format,
    label: curveLabel(line),
    lossy: line.lossy,
    baseline: index === 0,
    values: valuesOf(view, points, line[key]),
  }));
  return drawn({ ...view, formats: view.allFormats }, lines);
}

export function curveLabel({ choice }: Curve): string {
  const name = choice.codec ?? formatLabel(choice.format);
  const packed = withCompression(name, choice.compression);
  return choice.delivery === "dictionary" ? `${packed} dictionary` : packed;
}

function valuesOf(view: View, points: Point[], values: Values): Values {
  const known = view.analysis?.curves?.points ?? [];
  return points.map((point) => values[known.findIndex((each) => samePoint(each, point))] ?? null);
}

type Line = Omit<SweepSeries, "color"> & { format: string; lossy: boolean };

function drawn({ formats, choices }: View, lines: Line[]): SweepSeries[] {
  const base = lines.find((line) => line.baseline)?.values;
  const relative = (value: number | null, index: number) =>
    value !== null && base?.[index] ? value / base[index] : null;
  return formats.flatMap((format) =>
    lines
      .filter((line) => line.format === format && line.values.some((value) => value !== null))
      .map(({ id, label, lossy, baseline, values }) => ({
        id,
        label: lossy ? `${label} (lossy)` : label,
        color: formatColor(format),
        baseline,
        values: choices.relative ? values.map(relative) : values,
      })),
  );
}
