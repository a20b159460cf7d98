import clsx from "clsx";
import type { Schemas } from "@/api/types";
import { formatLabel } from "@/lib/formats";
import { Card, Disclosure, Section } from "@/ui/layout";
import { letterOf } from "./sides";

const LINE_STYLES: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-bad-soft text-bad",
  "@": "text-muted",
};

export function SchemaDiffs({ comparisons }: { comparisons: Schemas["Comparison"][] }) {
  const changes = comparisons.flatMap(({ schemas }, index) =>
    schemas.map((schema) => ({
      ...schema,
      title: `${letterOf(index + 1)}, ${formatLabel(schema.format)}: ${schema.path} was ${schema.change}`,
    })),
  );
  if (changes.length === 0) return null;
  return (
    <Section id="schemas" title="Schema changes">
      <Card className="divide-y">
        {changes.map(({ title, diff, uploaded }, index) => (
          <Disclosure
            key={title}
            summary={title}
            open={uploaded || index === 0}
            className="wrap-anywhere p-3"
          >
            <Diff diff={diff} />
          </Disclosure>
        ))}
      </Card>
    </Section>
  );
}

function Diff({ diff }: { diff: string }) {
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
