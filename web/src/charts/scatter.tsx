import {
  CartesianGrid,
  Scatter,
  ScatterChart,
  type ScatterShapeProps,
  Tooltip,
  usePlotArea,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from "recharts";
import { bytes, duration, roundAmount } from "@/lib/numbers";
import { Plot } from "./chart-card";
import { memoChart } from "./memo";
import { placeLabels } from "./place-labels";
import { axisFor } from "./scale";
import { AXIS, INK, LINE, MUTED, SURFACE } from "./text";
import { TooltipBox } from "./tooltip-box";

const HEIGHT = 380;
const MARGIN = { top: 10, right: 14, bottom: 0, left: 0 };

export interface Dot {
  label: string;
  color: string;
  bytes: number;
  ns: number;
  best: boolean;
  hollow: boolean;
}

/** Size against time on log axes, with the best trade-offs ringed and joined. */
export const SizeTimeScatter = memoChart(function SizeTimeScatter({ dots }: { dots: Dot[] }) {
  const axis = (key: "bytes" | "ns") => ({
    ...AXIS,
    ...axisFor(
      dots.map((dot) => dot[key]),
      "log",
    ),
    type: "number" as const,
    scale: "log" as const,
    dataKey: key,
    tickFormatter: (value: number) => roundAmount(value, key).replace(" ", "\u00a0"),
  });
  const draw = (width: number) => (
    <ScatterChart width={width} height={HEIGHT} margin={MARGIN} aria-label="Scatter chart">
      <CartesianGrid stroke={LINE} />
      <XAxis {...axis("bytes")} />
      <YAxis {...axis("ns")} width={54} />
      <Annotations dots={dots} />
      <Tooltip
        isAnimationActive={false}
        cursor={false}
        content={({ active, payload }) => active && <DotTooltip dot={payload[0]?.payload} />}
      />
      <Scatter data={dots} isAnimationActive={false} shape={DotShape} />
    </ScatterChart>
  );
  return <Plot height={HEIGHT} draw={draw} />;
});

function DotShape({ cx, cy, payload }: ScatterShapeProps) {
  const { label, color, best, hollow }: Dot = payload;
  return (
    <g data-dot={label} data-best={best || undefined} transform={`translate(${cx} ${cy})`}>
      <circle r={8.5} fill={best ? SURFACE : "transparent"} stroke={best ? INK : "none"} />
      <circle r={4.5} fill={hollow ? SURFACE : color} stroke={color} strokeWidth={1.5} />
    </g>
  );
}

function DotTooltip({ dot }: { dot?: Dot }) {
  if (!dot) return null;
  const rows = [
    { label: "Size", text: bytes(dot.bytes) },
    { label: "Time", text: duration(dot.ns) },
  ];
  return <TooltipBox title={dot.label} rows={rows} />;
}

function Annotations({ dots }: { dots: Dot[] }) {
  const [x, y, area] = [useXAxisScale(), useYAxisScale(), usePlotArea()];
  if (!x || !y || !area) return null;
  const placed = dots
    .map((dot) => ({ ...dot, x: x(dot.bytes) ?? 0, y: y(dot.ns) ?? 0 }))
    .sort((a, b) => Number(b.best) - Number(a.best) || a.x - b.x);
  const frontier = placed.filter((dot) => dot.best).map((dot) => `${dot.x},${dot.y}`);
  return (
    <g>
      <polyline points={frontier.join(" ")} fill="none" stroke={MUTED} strokeDasharray="4 3" />
      {placeLabels(placed, area).map(({ item, x, y }) => (
        <text
          key={item.label}
          {...{ x, y }}
          fontSize={11}
          className="normal-nums"
          stroke={SURFACE}
          strokeWidth={3}
          paintOrder="stroke"
          fontWeight={item.best ? 600 : 400}
          fill={item.best ? INK : MUTED}
        >
          {item.label}
        </text>
      ))}
    </g>
  );
}
