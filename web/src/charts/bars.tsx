import { Bar, BarChart, type BarShapeProps, XAxis, YAxis } from "recharts";
import { type BarRow, BarShape, ROW_HEIGHT } from "./bar-shape";
import { Plot } from "./chart-card";
import { memoChart } from "./memo";
import { axisLimit } from "./scale";
import { textWidth } from "./text";

const NO_MARGIN = { top: 0, right: 0, bottom: 0, left: 0 };

interface BarsProps {
  rows: BarRow[];
  /** Keeps the given order. Otherwise the shortest bar comes first. */
  ordered?: boolean;
  /** Where the axis ends, for charts that share a scale. */
  limit?: number;
}

/** Horizontal bars, each under its name and figure. */
export const Bars = memoChart(function Bars({ rows, ordered, limit }: BarsProps) {
  const sorted = ordered
    ? rows
    : rows.toSorted((a, b) => (a.value ?? Number.MAX_VALUE) - (b.value ?? Number.MAX_VALUE));
  const baseline = rows.find((row) => row.baseline)?.value ?? undefined;
  const ends = rows.map((row) => row.value ?? 0);
  // Leaves room for the longest bar's interval.
  const end = limit ?? axisLimit(ends, baseline) * (rows.some((row) => row.high) ? 1.06 : 1);
  const data = sorted.map((row) => ({ id: row.id, length: Math.min(row.value ?? 0, end), row }));
  const notes = rows.flatMap(({ note }) => (note ? textWidth(note.text, 12) + 10 : []));
  const noteWidth = Math.max(0, ...notes);
  const height = rows.length * ROW_HEIGHT;

  return (
    <Plot
      height={height}
      draw={(width) => (
        <BarChart
          layout="vertical"
          width={width}
          height={height}
          data={data}
          margin={NO_MARGIN}
          barCategoryGap={0}
          accessibilityLayer={false}
        >
          <XAxis hide type="number" domain={[0, end]} allowDataOverflow={false} />
          <YAxis hide type="category" dataKey="id" />
          <Bar
            dataKey="length"
            minPointSize={1}
            isAnimationActive={false}
            shape={({ y, payload }: BarShapeProps) => (
              <BarShape row={payload.row} {...{ y, width, end, baseline, noteWidth }} />
            )}
          />
        </BarChart>
      )}
    />
  );
});
