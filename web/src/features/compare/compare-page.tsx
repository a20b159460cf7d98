"use client";

import { ArrowLeftRight, Columns2 } from "lucide-react";
import Link from "next/link";
import { isShared, type Source, sourceUrl } from "@/api/source";
import type { Schemas } from "@/api/types";
import { useReadOnly } from "@/features/projects/queries";
import { ExportMenu } from "@/features/share/export-menu";
import { ShareButton } from "@/features/share/share-dialog";
import { plural } from "@/lib/numbers";
import { Badge } from "@/ui/badge";
import { buttonClass } from "@/ui/button";
import { LabelledSelect } from "@/ui/field";
import { Card, PageHeader } from "@/ui/layout";
import { Empty, ErrorNotice, Loading, Notice } from "@/ui/states";
import { Partner, usePairs, usePoint } from "./pairing";
import { useComparisons } from "./queries";
import { Readers } from "./readers";
import { SchemaDiffs } from "./schema-diffs";
import { SharedFiles } from "./shared-files";
import { letterOf } from "./sides";
import { SizeChanges } from "./size-changes";
import { Timings } from "./timings";

type Comparisons = Schemas["Comparisons"];

interface ComparePageProps {
  source: Source;
  first?: Comparisons;
  /** Whether a share link includes the runs' files. */
  downloads?: boolean;
}

export function ComparePage({ source, first, downloads }: ComparePageProps) {
  const asked = "runs" in source ? source.runs.length : 0;
  const { data, error, refetch, isPlaceholderData } = useComparisons(source, first);
  const remaining = data && asked ? { runs: data.runs.map(({ id }) => id) } : source;
  const gone = data && asked && !isPlaceholderData ? asked - data.runs.length : 0;
  const enough = !("runs" in source) || asked - gone > 1;
  const choose = (
    <Link href="/runs" className={buttonClass()}>
      Choose runs
    </Link>
  );
  return (
    <>
      <PageHeader
        title="Comparison"
        actions={enough && data && <Actions source={remaining} compared={data} />}
      />
      <ErrorNotice error={error} onRetry={refetch} />
      {gone > 0 && (
        <Notice tone="warn">
          Left out: {plural(gone, "run")} that you cannot open, or that someone deleted.
        </Notice>
      )}
      {!enough && (
        <Empty icon={Columns2} title="A comparison needs two or more runs" action={choose} />
      )}
      {enough && !data && !error && <Loading label="Comparing" />}
      {enough && data && <Compared source={remaining} compared={data} downloads={downloads} />}
    </>
  );
}

interface ComparedProps {
  source: Source;
  compared: Comparisons;
  downloads?: boolean;
}

function Actions({ source, compared }: ComparedProps) {
  const [base = "", ...others] = compared.runs.map(({ id }) => id);
  const readOnly = useReadOnly(source, ...compared.runs.map(({ project }) => project));
  const pair = usePairs();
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
        urlOf={(kind) => sourceUrl(source, `/comparisons/exports/${kind}`, { pair })}
      />
      {!readOnly && <ShareButton runs={[base, ...others]} />}
    </>
  );
}

function Compared({
  source,
  downloads,
  compared: { runs, comparisons, together_status },
}: ComparedProps) {
  const { points, point, choose, atPoint } = usePoint(comparisons);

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
                  <Link
                    href={
                      isShared(source) ? `/shared/${source.token}~${index + 1}` : `/runs/${run.id}`
                    }
                    prefetch={false}
                    className="hover:underline"
                  >
                    {run.name}
                  </Link>
                  <div className="font-normal text-muted text-xs">
                    {run.branch} {run.commit?.slice(0, 8)}
                  </div>
                  {downloads && isShared(source) && (
                    <SharedFiles token={`${source.token}~${index + 1}`} />
                  )}
                </div>
              </div>
              <Summary comparison={comparisons[index - 1]} />
            </li>
          ))}
        </ol>
      </Card>
      <Readers comparisons={comparisons} />
      {points.length > 1 && (
        <div className="flex flex-wrap gap-4">
          <LabelledSelect
            label="Payload"
            className="w-80 max-w-full"
            value={point}
            options={points.map((value) => ({ value, label: value }))}
            onChange={choose}
          />
          {comparisons.map((each, n) => (
            <Partner key={each.head.id} comparison={each} rows={atPoint[n]?.sizes} side={n + 1} />
          ))}
        </div>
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
