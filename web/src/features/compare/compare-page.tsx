"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, Columns2 } from "lucide-react";
import Link from "next/link";
import { isShared, read, type Source, sourceUrl } from "@/api/source";
import type { Schemas } from "@/api/types";
import { pointName } from "@/features/run/wording";
import { ExportMenu } from "@/features/share/export-menu";
import { ShareButton } from "@/features/share/share-dialog";
import { useUrlChoice } from "@/lib/url-state";
import { Badge } from "@/ui/badge";
import { buttonClass } from "@/ui/button";
import { LabelledSelect } from "@/ui/field";
import { Card, PageHeader } from "@/ui/layout";
import { Empty, ErrorNotice, Loading } from "@/ui/states";
import { Readers } from "./readers";
import { SchemaDiffs } from "./schema-diffs";
import { letterOf } from "./sides";
import { SizeChanges } from "./size-changes";
import { Timings } from "./timings";

type Comparisons = Schemas["Comparisons"];

export function ComparePage({ source, first }: { source: Source; first?: Comparisons }) {
  const enough = !("runs" in source) || source.runs.length > 1;
  const { data, error, refetch } = useQuery({
    queryKey: ["comparisons", source],
    queryFn: () => read(source, "/comparisons"),
    initialData: first,
    placeholderData: keepPreviousData,
    enabled: enough,
    refetchInterval: ({ state }) =>
      state.data?.comparisons.some(
        (each) => each.deliveries_pending || each.compatibility?.status === "pending",
      ) && 2_000,
  });
  const choose = (
    <Link href="/runs" className={buttonClass()}>
      Choose runs
    </Link>
  );
  return (
    <>
      <PageHeader
        title="Comparison"
        actions={data && <Actions source={source} compared={data} />}
      />
      <ErrorNotice error={error} onRetry={refetch} />
      {!enough && (
        <Empty icon={Columns2} title="A comparison needs two or more runs" action={choose} />
      )}
      {enough && !data && !error && <Loading label="Comparing" />}
      {data && <Compared source={source} compared={data} />}
    </>
  );
}

interface ComparedProps {
  source: Source;
  compared: Comparisons;
}

function Actions({ source, compared }: ComparedProps) {
  const [base = "", ...others] = compared.runs.map(({ id }) => id);
  const rotated = new URLSearchParams([...others, base].map((id) => ["run", id]));
  return (
    <>
      {!isShared(source) && (
        <Link href={`/compare?${rotated}`} prefetch={false} className={buttonClass()}>
          <ArrowLeftRight aria-hidden className="size-3.5" />
          Make B the base
        </Link>
      )}
      <ExportMenu
        kinds={["html", "csv", "json", "md"]}
        urlOf={(kind) => sourceUrl(source, `/comparisons/exports/${kind}`)}
      />
      {!isShared(source) && <ShareButton runs={[base, ...others]} />}
    </>
  );
}

function Compared({ source, compared: { runs, comparisons, together_status } }: ComparedProps) {
  const nameOf = (row: { payload: string; items: number | null }) =>
    pointName(row.payload, row.items);
  // With one payload a side, the runs may name it differently.
  const single = comparisons.every(
    ({ sizes }) => new Set(sizes.map((row) => row.payload)).size <= 1,
  );
  const keyOf = (row: { payload: string; items: number | null }) =>
    nameOf(single ? { ...row, payload: "The payload" } : row);
  const sizes = comparisons.flatMap((each) => each.sizes);
  const points = [...new Set(sizes.map(keyOf))];
  const shared = sizes.findLast(({ base, head }) => base !== null && head !== null);
  const [point, choose] = useUrlChoice("point", [
    shared ? keyOf(shared) : (points[0] ?? ""),
    ...points,
  ]);
  const atPoint = comparisons.map((each) => ({
    ...each,
    sizes: each.sizes.filter((row) => keyOf(row) === point),
    measurements: each.measurements.filter((row) => keyOf(row) === point),
  }));

  return (
    <>
      <Card>
        <ol aria-label="Runs compared" className="wrap-anywhere divide-y">
          {runs.map((run, index) => (
            <li key={run.id} className="grid gap-x-6 gap-y-1 p-4 md:grid-cols-[20rem_1fr]">
              <div className="flex items-start gap-2.5">
                <Badge tone="accent" className="mt-px">
                  {letterOf(index)}
                </Badge>
                <div className="min-w-0 font-medium">
                  {isShared(source) ? (
                    run.name
                  ) : (
                    <Link href={`/runs/${run.id}`} prefetch={false} className="hover:underline">
                      {run.name}
                    </Link>
                  )}
                  <div className="font-normal text-muted text-xs">
                    {run.branch} {run.commit?.slice(0, 8)}
                  </div>
                </div>
              </div>
              <Summary comparison={comparisons[index - 1]} />
            </li>
          ))}
        </ol>
      </Card>
      <Readers comparisons={comparisons} />
      {points.length > 1 && (
        <LabelledSelect
          label="Payload"
          className="w-80 max-w-full"
          value={point}
          options={points.map((value) => ({ value, label: value }))}
          onChange={choose}
        />
      )}
      <SizeChanges comparisons={atPoint} />
      <Timings source={source} comparisons={atPoint} attempted={Boolean(together_status)} />
      <SchemaDiffs comparisons={comparisons} />
    </>
  );
}

function Summary({ comparison }: { comparison?: Schemas["Comparison"] }) {
  if (!comparison) return <p className="text-muted">The base.</p>;
  return (
    <div>
      <p className="text-pretty font-semibold text-lg tracking-tight">{comparison.summary}</p>
      <p className="text-muted text-sm">{comparison.notes.join(" ")}</p>
    </div>
  );
}
