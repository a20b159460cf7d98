interface LegendEntry {
  label: string;
  color: string;
  opacity?: number;
  /** Present for a line. Empty is solid. */
  dash?: string;
}

interface LegendProps {
  entries: LegendEntry[];
  onPoint?: (label: string | undefined) => void;
}

export function Legend({ entries, onPoint }: LegendProps) {
  return (
    <ul data-legend className="flex flex-wrap gap-x-3.5 gap-y-1 text-muted text-xs">
      {entries.map(({ label, color, opacity, dash }) => (
        <li
          key={label}
          className="wrap-anywhere flex items-center gap-1.5"
          onPointerEnter={() => onPoint?.(label)}
          onPointerLeave={() => onPoint?.(undefined)}
        >
          <svg aria-hidden="true" width="20" height="10" className="shrink-0">
            {dash === undefined ? (
              <rect width="20" height="10" rx="2" fill={color} opacity={opacity} />
            ) : (
              <path d="M0 5h20" stroke={color} strokeWidth="2" strokeDasharray={dash} />
            )}
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}
