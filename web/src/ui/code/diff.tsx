import clsx from "clsx";

const LINE_STYLES: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-bad-soft text-bad",
  "@": "text-muted",
};

export function Diff({ diff }: { diff: string }) {
  // The lines above the first hunk only repeat the file's name.
  const lines = diff
    .slice(Math.max(0, diff.search(/^@@/m)))
    .trimEnd()
    .split("\n");
  return (
    <pre className="overflow-clip whitespace-pre-wrap rounded-lg border py-1 font-mono text-xs/5">
      {lines.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and never move
        <span key={index} className={clsx("block px-3", LINE_STYLES[line.charAt(0)])}>
          {line || " "}
        </span>
      ))}
    </pre>
  );
}
