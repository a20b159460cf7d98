import { memo } from "react";
import { INK, MUTED, SURFACE, shorten, textWidth } from "./text";

export const ROW_HEIGHT = 38;
const BAR_TOP = 21;
const BAR_HEIGHT = 9;
const MIDDLE = BAR_TOP + BAR_HEIGHT / 2;

export interface BarRow {
  id: string;
  label: string;
  color: string;
  /** Null when it could not be measured. */
  value: number | null;
  text: string;
  low?: number | null;
  high?: number | null;
  /** Shades of the colour that add up to the value. */
  parts?: { label: string; value: number; opacity: number }[];
  baseline?: boolean;
  /** A word beside the name, such as "lossy". */
  warning?: string;
  note?: { text: string; good?: boolean };
  tooltip?: string;
  onOpen?: () => void;
}

interface BarShapeProps {
  row: BarRow;
  y: number;
  width: number;
  end: number;
  baseline?: number;
  noteWidth: number;
}

export const BarShape = memo(function BarShape({
  row,
  y,
  width,
  end,
  baseline,
  noteWidth,
}: BarShapeProps) {
  const { label, text, warning, note, onOpen } = row;
  const x = (value: number) => Math.min(1, Math.max(0, value / end)) * width;
  const textEnd = width - (noteWidth ? noteWidth + 8 : 0);
  const labelWidth = textEnd - textWidth(`${text}  `, 13) - textWidth(warning ?? "", 12);
  const name = `${label}: ${[text, note?.text, warning].filter(Boolean).join(", ")}`;
  const whole = { x: -8, width: width + 16, height: ROW_HEIGHT - 1, rx: 6 };

  return (
    <g transform={`translate(0 ${y})`} className="group">
      <title>{row.tooltip ?? name}</title>
      <rect {...whole} className="fill-transparent group-hover:fill-page" />
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: a `g` is not interactive */}
      <g role="img" aria-label={name} data-bar={row.id}>
        <text
          y={15}
          fontSize={13}
          fill={INK}
          className="normal-nums"
          fontWeight={row.baseline ? 600 : 400}
        >
          {shorten(label, labelWidth, 13)}
          {warning && (
            <tspan dx={6} fontSize={11} fontWeight={600} fill="var(--color-warn)">
              {warning}
            </tspan>
          )}
        </text>
        <text
          x={textEnd}
          y={15}
          textAnchor="end"
          fontSize={13}
          fontWeight={row.value === null ? 400 : 600}
          fill={row.value === null ? MUTED : INK}
        >
          {text}
        </text>
        {note && (
          <text
            x={width}
            y={15}
            textAnchor="end"
            fontSize={12}
            fill={note.good ? "var(--color-good)" : MUTED}
          >
            {note.text}
          </text>
        )}
        <rect y={BAR_TOP} width={width} height={BAR_HEIGHT} rx={2} fill="var(--color-sunken)" />
        <Fill row={row} x={x} />
        {(row.value ?? 0) > end ? <Break x={width - 18} /> : <Interval row={row} x={x} />}
        {baseline !== undefined && !row.baseline && (
          <path
            d={`M${x(baseline)} ${BAR_TOP - 2}v${BAR_HEIGHT + 4}`}
            stroke={INK}
            strokeOpacity={0.45}
            strokeDasharray="2 1.5"
          />
        )}
      </g>
      {onOpen && (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no button
        <rect
          {...whole}
          role="button"
          tabIndex={0}
          aria-label={`What was timed: ${label}`}
          className="cursor-pointer fill-transparent"
          onClick={onOpen}
          onKeyDown={(event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            onOpen();
          }}
        />
      )}
    </g>
  );
});

interface Mark {
  row: BarRow;
  x: (value: number) => number;
}

function Fill({ row: { value, parts, color }, x }: Mark) {
  if (!value) return null;
  const length = Math.max(x(value), 1.5);
  if (!parts) return <rect y={BAR_TOP} width={length} height={BAR_HEIGHT} rx={2} fill={color} />;
  let start = 0;
  return parts.map((part) => {
    const width = (length * part.value) / value;
    start += width;
    return (
      <rect
        key={part.label}
        x={start - width}
        y={BAR_TOP}
        width={width > 3 ? width - 1 : width}
        height={BAR_HEIGHT}
        rx={1}
        fill={color}
        opacity={part.opacity}
      />
    );
  });
}

function Interval({ row: { low, high }, x }: Mark) {
  if (low == null || high == null || low === high) return null;
  const cap = (value: number) => `M${x(value)} ${MIDDLE - 3}v6`;
  const d = `${cap(low)}${cap(high)}M${x(low)} ${MIDDLE}H${x(high)}`;
  return <path data-interval d={d} stroke={INK} strokeWidth={1.25} />;
}

/** Marks a bar that is longer than the chart. */
function Break({ x }: { x: number }) {
  const slash = (at: number) => `M${at} ${BAR_TOP + BAR_HEIGHT + 1}l5 ${-BAR_HEIGHT - 2}`;
  return <path data-break d={slash(x) + slash(x + 5)} stroke={SURFACE} strokeWidth={2.5} />;
}
