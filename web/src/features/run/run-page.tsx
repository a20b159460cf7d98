"use client";

import { useSearchParams } from "next/navigation";
import { memo, useMemo, useState } from "react";
import { isShared, type Source } from "@/api/source";
import type { Measurement, Run } from "@/api/types";
import { SplitOffer } from "@/features/endpoints/split-choice";
import { SplitRun } from "@/features/endpoints/split-run";
import { Overview } from "@/features/figures/overview";
import { TimedDialog } from "@/features/figures/timed-dialog";
import { GateCard } from "@/features/gate/gate-card";
import { useReadOnly } from "@/features/projects/queries";
import { VerdictCard } from "@/features/verdict/verdict-card";
import { useAfterPaint } from "@/lib/after-paint";
import { ErrorNotice, Loading } from "@/ui/states";
import { questionOf, readChoices } from "./choices";
import { Details } from "./details";
import { FilterBar } from "./filter-bar";
import { type First, useAnalysis, useLiveRun, useResults } from "./queries";
import { RunHeader } from "./run-header";
import { RunStatus } from "./run-status";
import { isActive, type Results, viewOf } from "./view";

export function RunPage({ source, first: text }: { source: Source; first: string }) {
  const first: First = useMemo(() => JSON.parse(text), [text]);
  const { data: run, error } = useLiveRun(source, first.run);
  return (
    <>
      <ErrorNotice error={error} />
      {run ? <Loaded {...{ source, run, first }} /> : !error && <Loading label="Loading the run" />}
    </>
  );
}

function Loaded({ source, run, first }: { source: Source; run: Run; first: First }) {
  const results = useResults(source, run);
  const readOnly = useReadOnly(source, run.project);
  return (
    <>
      <RunHeader source={source} run={run} />
      <RunStatus run={run} readOnly={readOnly} />
      {!readOnly && <SplitOffer run={run} />}
      {!isShared(source) && <GateCard run={run} />}
      {run.options.split ? (
        <SplitRun {...{ source, run, first }} />
      ) : (
        (isActive(run) || run.sizes.length > 0) && <Figures {...{ source, first }} run={results} />
      )}
    </>
  );
}

interface FiguresProps {
  source: Source;
  run: Results;
  first: First;
}

const Figures = memo(function Figures({ source, run, first }: FiguresProps) {
  const params = useSearchParams();
  const choices = useMemo(() => readChoices(params), [params]);
  const analysis = useAnalysis(source, run, questionOf(choices), first);
  const view = useMemo(
    () => viewOf(source, run, choices, analysis.data),
    [source, run, choices, analysis.data],
  );
  const lateView = useAfterPaint(view);
  const [opened, open] = useState<Measurement>();

  return (
    <>
      {analysis.error ? (
        <ErrorNotice error={analysis.error} onRetry={analysis.refetch} />
      ) : (
        <VerdictCard view={view} stale={analysis.isPlaceholderData} />
      )}
      <FilterBar view={view} />
      <Overview view={view} onOpen={open} />
      {lateView && run.sizes.length > 0 && <Details view={lateView} onOpen={open} />}
      {opened && <TimedDialog view={view} figure={opened} onClose={() => open(undefined)} />}
    </>
  );
});
