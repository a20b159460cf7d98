import { useState } from "react";
import {
  CartesianGrid,
  type DotItemDotProps,
  Line,
  LineChart,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { groupBy } from "@/lib/group-by";
import { Plot } from "./chart-card";
import { Legend } from "./legend";
import { memoChart } from "./memo";
import { axisFor, type Scale } from "./scale";
import { AXIS, INK, LINE, MUTED, SURFACE, shorten } from "./text";
import { TooltipBox } from "./tooltip-box";

const HEIGHT = 280;
const MARGIN = { top: 16, right: 14, bottom: 0, left: 0 };
const DASHES = ["", "6 3", "2 2", "8 2 2 2", "1 4", "10 5"];

interface LinePoint {
  /** A number on a numeric axis. Without one, points are evenly spaced. */
  x?: number;
  /** Under the axis. */
  tick: string;
  /** On top of the tooltip. */
  title: string;
  hollow?: boolean;
  /** Marked, but not joined to the line. */
  apart?: boolean;
}

export interface Series {
  label: string;
  color: string;
  /** One for each point. */
  values: (number | null)[];
  baseline?: boolean;
}

interface LinesProps {
  points: LinePoint[];
  series: Series[];
  scale: Scale;
  write: (value: number) => string;
  writeTick?: (value: number) => string;
  /** Vertical rules, at an `x` or, on an evenly spaced axis, at a point's index. */
  marks?: { x: number; label: string }[];
}

export const Lines = memoChart(function Lines({
  points,
  series,
  scale,
  write,
  writeTick = write,
  marks = [],
}: LinesProps) {
  const [pointed, setPointed] = useState<string>();
  const numeric = points.every((point) => point.x !== undefined);
  const xScale = numeric && points.every((point) => point.x) ? scale : "linear";
  const data = points.map((point, index) => ({ x: numeric ? point.x : index, index }));
  const drawn = series.map((line, index) => ({
    ...line,
    // A log axis has no zero.
    values: line.values.map((value) => (scale === "log" && !value ? null : value)),
    // Lines of one colour differ in their dashes.
    dash: DASHES[series.slice(0, index).filter((s) => s.color === line.color).length % 6] ?? "",
  }));
  const strokes = [...new Set(points.map(({ apart }) => apart))].flatMap((apart) =>
    drawn.map((line) => ({
      ...line,
      apart,
      values: line.values.map((value, index) => (points[index]?.apart === apart ? value : null)),
    })),
  );
  const values = drawn.flatMap((line) => line.values.filter((value) => value !== null));

  function tooltip(index: number) {
    const rows = series
      .flatMap(({ label, color, values }) => {
        const value = values[index];
        return value == null ? [] : [{ label, color, value, text: write(value) }];
      })
      .sort((a, b) => b.value - a.value);
    return <TooltipBox title={points[index]?.title ?? ""} rows={rows} />;
  }

  const draw = (width: number) => (
    <LineChart width={width} height={HEIGHT} data={data} margin={MARGIN} aria-label="Line chart">
      <CartesianGrid vertical={false} stroke={LINE} />
      <XAxis
        {...AXIS}
        type="number"
        dataKey="x"
        scale={xScale}
        domain={["dataMin", "dataMax"]}
        padding={numeric ? { left: 6, right: 6 } : { left: 28, right: 28 }}
        ticks={data.map((row) => row.x ?? 0)}
        interval="preserveStartEnd"
        tickFormatter={(x) => {
          const tick = points[data.findIndex((row) => row.x === x)]?.tick ?? "";
          return shorten(tick, (width - 70) / Math.min(points.length, 5), 11);
        }}
      />
      <YAxis
        {...AXIS}
        {...axisFor(values, scale)}
        axisLine={false}
        width={54}
        interval={0}
        scale={scale}
        tickFormatter={(value) => writeTick(value).replace(" ", "\u00a0")}
      />
      {[...groupBy(marks, (mark) => mark.x)].map(([x, here]) => (
        <ReferenceLine
          key={x}
          x={x}
          stroke={MUTED}
          strokeDasharray="3 3"
          label={{
            value: here.map((mark) => mark.label).join(", "),
            position: "top",
            fontSize: 11,
            fontWeight: 600,
            fill: INK,
          }}
        />
      ))}
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: MUTED }}
        wrapperStyle={{ zIndex: 10 }}
        content={({ active, payload }) => active && tooltip(payload[0]?.payload.index)}
      />
      {strokes.map((line) => {
        const opacity = pointed && pointed !== line.label ? 0.12 : 1;
        return (
          <Line
            key={`${line.label} ${line.apart}`}
            name={line.label}
            dataKey={(row: { index: number }) => line.values[row.index]}
            stroke={line.color}
            strokeWidth={line.apart ? 0 : line.baseline ? 2.5 : 1.5}
            strokeDasharray={line.dash || undefined}
            strokeOpacity={opacity}
            isAnimationActive={false}
            activeDot={false}
            dot={({ cx, cy, index }: DotItemDotProps) =>
              line.values[index] != null && (
                <circle
                  key={index}
                  data-hollow={points[index]?.hollow || undefined}
                  {...{ cx, cy, opacity }}
                  r={line.apart ? 3.5 : 2.5}
                  stroke={line.color}
                  strokeWidth={1.25}
                  fill={points[index]?.hollow ? SURFACE : line.color}
                />
              )
            }
          />
        );
      })}
    </LineChart>
  );

  return (
    <>
      <Plot height={HEIGHT} draw={draw} />
      <Legend entries={drawn} onPoint={setPointed} />
    </>
  );
});
