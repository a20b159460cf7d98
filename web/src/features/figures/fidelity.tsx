import type { Measurement, Schemas, Size } from "@/api/types";
import { isChanged, type View } from "@/features/run/view";
import { pointName } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { groupBy } from "@/lib/group-by";
import { count, plural } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { Card, CardHeader, Disclosure, Section } from "@/ui/layout";
import { Notice } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";

export function Fidelity({ view }: { view: View }) {
  const { run, sizes } = view;
  const lossy = losses(view, run.sizes, (row) => row.format);
  const lossyCodecs = losses(view, run.measurements, (row) => row.codec).filter(
    ({ row }) => !lossy.some((each) => each.row.format === row.format),
  );
  const notes = groupBy(
    sizes.flatMap(({ format, notes }) => notes.map((note) => ({ format, note }))),
    ({ note }) => note,
  );

  return (
    <Section
      id="fidelity"
      title="Fidelity"
      description="Each encoding is decoded again and compared with the payload. A lossy one is never recommended."
    >
      {lossy.length === 0 && sizes.length > 0 && (
        <Notice tone="good">Every value came back from {plural(sizes.length, "format")}.</Notice>
      )}
      {lossy.map((loss) => (
        <Changes key={loss.row.format} name={formatLabel(loss.row.format)} {...loss} />
      ))}
      {lossyCodecs.length > 0 && (
        <Notice tone="warn" title="Lossy codecs">
          The format keeps every value, but these libraries change some:{" "}
          {lossyCodecs.map(({ row }) => row.codec).join(", ")}.
        </Notice>
      )}
      {lossyCodecs.map((loss) => (
        <Changes key={loss.row.codec} name={loss.row.codec} {...loss} />
      ))}
      {notes.size > 0 && (
        <Remarks
          title="Notes"
          remarks={[...notes].map(([text, rows]) => ({
            subject: rows.map((row) => formatLabel(row.format)).join(", "),
            text,
          }))}
        />
      )}
      {run.skipped.length > 0 && <Remarks title="Skipped" remarks={skips(run.skipped)} />}
      {run.unfilled.length > 0 && (
        <Disclosure summary={`${plural(run.unfilled.length, "field")} that no message fills`}>
          <p className="wrap-anywhere font-mono text-muted text-xs">{run.unfilled.join(", ")}</p>
        </Disclosure>
      )}
    </Section>
  );
}

/** Each format or codec that lost a value anywhere: at this point if it did, else at its first. */
function losses<Row extends Size | Measurement>(view: View, rows: Row[], by: (row: Row) => string) {
  const several = new Set(view.run.sizes.map(placeOf)).size > 1;
  const groups = groupBy(rows.filter(isChanged).filter(view.shown), by);
  return [...groups.values()].flatMap((group) => {
    const here = ({ payload, items }: Row) => payload === view.payload && items === view.items;
    const row = group.find(here) ?? group[0];
    if (!row) return [];
    const others = new Set(group.map(placeOf)).size - 1;
    const more = others > 0 ? `, and in ${plural(others, "other place")}` : "";
    return { row, where: several ? `In ${placeOf(row)}${more}.` : "" };
  });
}

function placeOf({ payload, items }: Size | Measurement): string {
  return pointName(payload, items);
}

function skips(skipped: Schemas["Skipped"][]) {
  const groups = groupBy(skipped, (skip) => `${skip.codec ?? skip.format} ${skip.reason}`);
  return [...groups.values()].map((group) => {
    const { codec, format, reason = "" } = group[0] ?? {};
    const points = group.flatMap(({ payload, items }) =>
      payload ? pointName(payload, items) : [],
    );
    return {
      subject: codec ?? (format ? formatLabel(format) : "All formats"),
      text: reason,
      where: [...new Set(points)].join("; "),
    };
  });
}

interface Remark {
  subject: string;
  text: string;
  where?: string;
}

function Remarks({ title, remarks }: { title: string; remarks: Remark[] }) {
  return (
    <Card>
      <CardHeader title={title} />
      <ul aria-label={title} className="wrap-anywhere text-sm">
        {remarks.map(({ subject, text, where }) => (
          <li
            key={subject + text}
            className="grid gap-x-4 border-t px-4 py-2 sm:grid-cols-[14rem_1fr]"
          >
            <span className="font-medium">{subject}</span>
            <span>
              {text} {where && <span className="text-muted">({where})</span>}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Changes({ name, row, where }: { name: string; row: Size | Measurement; where: string }) {
  return (
    <Card>
      <CardHeader
        title={
          <>
            <FormatName format={row.format}>{name}</FormatName>
            <Badge tone="warn">Lossy</Badge>
          </>
        }
        description={
          row.changes.length > 0 ? where : `Some values changed or were dropped. ${where}`
        }
      />
      {row.changes.length > 0 && (
        <Table label={`What changed in ${name}`}>
          <thead>
            <tr>
              <Th>Path</Th>
              <Th>Change</Th>
              <Th numeric>Values</Th>
              <Th className="w-1/2">Example</Th>
            </tr>
          </thead>
          <tbody>
            {row.changes.map(({ path, kind, count: values, example }) => (
              <tr key={kind + path}>
                <Td className="wrap-anywhere min-w-40 font-mono text-xs">{path || "(root)"}</Td>
                <Td>{kind}</Td>
                <Td numeric>{count(values)}</Td>
                <Td className="wrap-anywhere min-w-48 font-mono text-muted text-xs">{example}</Td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}
