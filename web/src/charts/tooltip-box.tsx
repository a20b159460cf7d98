export interface TooltipRow {
  label: string;
  text: string;
  color?: string;
}

export function TooltipBox({ title, rows }: { title: string; rows: TooltipRow[] }) {
  return (
    <div className="max-w-72 rounded-lg border bg-surface p-2.5 text-xs shadow-lg">
      <p className="wrap-anywhere mb-1 font-semibold">{title}</p>
      {rows.map(({ label, text, color }) => (
        <p key={label} className="flex items-center gap-1.5 leading-5">
          {color && <span className="size-2 shrink-0 rounded-xs" style={{ background: color }} />}
          <span className="truncate text-muted">{label}</span>
          <span className="ml-auto whitespace-nowrap pl-3 tabular-nums">{text}</span>
        </p>
      ))}
    </div>
  );
}
