import { isShared } from "@/api/source";
import type { Environment } from "@/api/types";
import type { View } from "@/features/run/view";
import { bytes } from "@/lib/numbers";
import { FormatName } from "@/ui/badge";
import { Card, CardHeader, Section } from "@/ui/layout";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import { CodeDownloads } from "./code-downloads";

export function Adoption({ view }: { view: View }) {
  const { run, source } = view;
  const environments = view.environments.filter(({ adoption }) => Object.keys(adoption).length > 0);
  const hasCode = !isShared(source) && run.schemas.some(({ format }) => format === "protobuf");
  if (environments.length === 0 && !hasCode) return null;
  return (
    <Section
      id="adoption"
      title="Cost of adoption"
      description={
        environments.length > 0 &&
        "What each codec adds to a project: its library with dependencies, and the source that its generator writes for this schema."
      }
    >
      {environments.length > 0 && (
        <div className="grid items-start gap-4 lg:grid-cols-2">
          {environments.map((environment) => (
            <Costs key={environment.id} {...{ view, environment }} />
          ))}
        </div>
      )}
      {hasCode && <CodeDownloads runId={run.id} />}
    </Section>
  );
}

function Costs({ view, environment }: { view: View; environment: Environment }) {
  const formats = new Map(view.measurements.map(({ codec, format }) => [codec, format]));
  const rows = Object.entries(environment.adoption).flatMap(([codec, cost]) => {
    const format = formats.get(codec);
    return format ? [{ codec, format, ...cost }] : [];
  });
  if (!rows[0]) return null;
  return (
    <Card className="min-w-0">
      <CardHeader
        title={environment.details.runtime ?? environment.label}
        description={`A library is counted as ${rows[0].library_counted_as}.`}
      />
      <Table label={`Cost of adoption, ${environment.label}`}>
        <thead>
          <tr>
            <Th>Codec</Th>
            <Th numeric>Library</Th>
            <Th numeric>Generated code</Th>
            <Th>Needs</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.codec}>
              <RowHeader>
                <FormatName format={row.format}>{row.codec}</FormatName>
              </RowHeader>
              <Bytes value={row.library_bytes} none="built in" />
              <Bytes value={row.generated_bytes} none="none" />
              <Td className="whitespace-nowrap">
                {row.needs_schema ? "Schema" : <span className="text-muted">Nothing</span>}
                {row.needs_compile_step && ", compile step"}
              </Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}

function Bytes({ value, none }: { value: number | null; none: string }) {
  if (value === 0)
    return (
      <Td numeric className="text-muted">
        {none}
      </Td>
    );
  return <Td numeric>{value === null ? <NotAvailable /> : bytes(value)}</Td>;
}
