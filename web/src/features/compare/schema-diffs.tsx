import type { Schemas } from "@/api/types";
import { formatLabel } from "@/lib/formats";
import { Diff } from "@/ui/code/diff";
import { Card, Disclosure, Section } from "@/ui/layout";
import { letterOf } from "./sides";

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
