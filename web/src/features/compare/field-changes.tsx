import clsx from "clsx";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { formatLabel, formatsOf } from "@/lib/formats";
import { count, signed } from "@/lib/numbers";
import { useUrlChoice } from "@/lib/url-state";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { Card, CardHeader } from "@/ui/layout";
import { Table, Td, Th } from "@/ui/table";

const FEW = 8;

export function FieldChanges({
  sizes,
  letter,
}: {
  sizes: Schemas["SizeChange"][];
  letter: string;
}) {
  const [all, setAll] = useState(false);
  const formats = formatsOf(sizes.filter(({ fields }) => fields.length > 0));
  const [format, choose] = useUrlChoice("fields", [formats[0] ?? "", ...formats]);
  const fields = sizes.find((row) => row.format === format)?.fields ?? [];
  if (fields.length === 0) return null;
  const title = `The fields that account for the change in ${letter}`;
  return (
    <Card>
      <CardHeader
        title={title}
        description="Uncompressed bytes, largest change first."
        actions={
          <Select
            aria-label={`Format of the fields in ${letter}`}
            value={format}
            options={formats.map((value) => ({ value, label: formatLabel(value) }))}
            onChange={choose}
          />
        }
      />
      <Table label={title}>
        <thead>
          <tr>
            <Th>Path</Th>
            <Th numeric>A</Th>
            <Th numeric>{letter}</Th>
            <Th numeric>Change</Th>
          </tr>
        </thead>
        <tbody>
          {fields.slice(0, all ? undefined : FEW).map(({ path, base, head }) => (
            <tr key={path}>
              <Td className="wrap-anywhere font-mono text-xs">{path || "(root)"}</Td>
              <Td numeric>{count(base)}</Td>
              <Td numeric>{count(head)}</Td>
              <Td numeric className={clsx("font-semibold", head > base ? "text-bad" : "text-good")}>
                {signed(head - base, count)}
              </Td>
            </tr>
          ))}
        </tbody>
      </Table>
      {!all && fields.length > FEW && (
        <div className="border-t p-2">
          <Button variant="quiet" size="sm" onClick={() => setAll(true)}>
            Show all {fields.length} paths
          </Button>
        </div>
      )}
    </Card>
  );
}
