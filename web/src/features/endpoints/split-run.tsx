import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Info } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { isShared, read, type Source } from "@/api/source";
import type { Endpoints, Run } from "@/api/types";
import { questionOf, readChoices } from "@/features/run/choices";
import type { First } from "@/features/run/queries";
import { isActive } from "@/features/run/view";
import { bytes, change, count } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { FormatName } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card, Section } from "@/ui/layout";
import { ErrorNotice, Loading } from "@/ui/states";
import { RowHeader, Table, Td, Th } from "@/ui/table";
import { EndpointTable } from "./endpoint-table";
import { Regroup } from "./regroup";

/** The page of a run that was split. Each row leads to an ordinary run's page. */
export function SplitRun({ source, run, first }: { source: Source; run: Run; first: First }) {
  const question = questionOf(readChoices(useSearchParams()));
  const rendered = JSON.stringify(first.question) === JSON.stringify(question);
  const { data: table, error } = useQuery({
    queryKey: ["endpoints", source, run.status, question],
    queryFn: ({ signal }) => read(source, "/endpoints", { query: question, signal }),
    initialData: rendered && first.run?.status === run.status ? first.endpoints : undefined,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (isActive(run) || state.data?.items.some(isActive)) && 1500,
  });
  const reset = question.calls && (
    <Button onClick={() => updateUrl({ calls: null })}>Reset the calls</Button>
  );
  if (error) {
    return (
      <>
        <ErrorNotice error={error} />
        <div>{reset}</div>
      </>
    );
  }
  if (!table) return <Loading label="Working out the table" />;
  if (table.items.length === 0) return null;
  return (
    <>
      <Answer table={table} />
      <Section
        id="endpoints"
        title={table.items.some((row) => row.method) ? "Endpoints" : "Files"}
        description="Bodies only, over all calls, with the compression that was recorded. Type your real numbers of calls to reweight them."
        actions={
          <>
            {reset}
            {!isShared(source) && <Regroup run={run} table={table} />}
          </>
        }
      >
        <Card>
          <EndpointTable source={source} table={table} />
        </Card>
      </Section>
      <div className="grid items-start gap-x-6 lg:grid-cols-[2fr_3fr]">
        {table.formats.length > 0 && <OneFormat table={table} />}
        {table.left_out.length > 0 && <LeftOut table={table} />}
      </div>
    </>
  );
}

function Answer({ table: { headline, details, caveats } }: { table: Endpoints }) {
  return (
    <Card
      role="region"
      aria-label="Verdict"
      aria-live="polite"
      className="wrap-anywhere flex flex-col gap-2.5 p-5 *:max-w-4xl"
    >
      <h2 className="text-pretty font-semibold text-xl tracking-tight">{headline}</h2>
      {details.length > 0 && <p className="text-sm">{details.join(" ")}</p>}
      {caveats.map((caveat) => (
        <p key={caveat} className="flex gap-2 text-muted text-sm">
          <Info aria-hidden className="mt-[3px] size-3.5 shrink-0" />
          {caveat}
        </p>
      ))}
    </Card>
  );
}

function OneFormat({ table }: { table: Endpoints }) {
  return (
    <Section
      id="one-format"
      title="One format for all"
      description="Against keeping today's formats, both with the compression that is advised."
    >
      <Card>
        <Table label="Totals by format">
          <thead>
            <tr>
              <Th>Format</Th>
              <Th numeric>Bytes</Th>
              <Th numeric>Change</Th>
              <Th numeric>Rows that grow</Th>
            </tr>
          </thead>
          <tbody>
            {table.formats.map((total) => (
              <tr key={total.format}>
                <RowHeader>
                  <FormatName format={total.format} />
                </RowHeader>
                <Td numeric>{bytes(Math.round(total.bytes))}</Td>
                <Td numeric>{total.own_bytes > 0 && change(total.bytes / total.own_bytes)}</Td>
                <Td numeric>{count(total.larger_for)}</Td>
              </tr>
            ))}
          </tbody>
        </Table>
      </Card>
    </Section>
  );
}

function LeftOut({ table }: { table: Endpoints }) {
  const reasons = [...new Set(table.left_out.map((row) => row.why))];
  return (
    <Section id="left-out" title="Left out" description="No figure above includes these.">
      <Card className="divide-y text-sm">
        {reasons.map((why) => {
          const rows = table.left_out.filter((row) => row.why === why);
          const lines = rows.map(({ method, host, route, direction, calls }) => {
            const what = [method, `${host ?? ""}${route ?? ""}`, direction].filter(Boolean);
            return `${what.join(" ") || "Others"}: ${count(calls)}`;
          });
          return (
            <details key={why} open={rows.length < 4} className="px-4 py-2.5">
              <summary className="font-medium">
                {why} ({count(rows.reduce((sum, row) => sum + row.calls, 0))})
              </summary>
              <p className="wrap-anywhere mt-1 whitespace-pre-line text-muted">
                {lines.join("\n")}
              </p>
            </details>
          );
        })}
      </Card>
    </Section>
  );
}
