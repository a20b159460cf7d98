import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { ApiError } from "@/api/problem";
import { read, type Source } from "@/api/source";
import type { Analysis, Endpoints, Run } from "@/api/types";
import type { questionOf } from "./choices";
import { isActive, type Results } from "./view";

const WAIT_SECONDS = 25;
// A worker's death raises no version, so only a new request shows it.
const ACTIVE_WAIT_SECONDS = 5;

type Question = ReturnType<typeof questionOf>;

export const runKey = (source: Source) => ["run", source];

/** Asks for the version after the one that it holds, if it holds one. */
function runQuery(source: Source) {
  return queryOptions({
    queryKey: runKey(source),
    queryFn: ({ client, queryKey, signal }): Promise<Run> => {
      const known = client.getQueryState<Run>(queryKey);
      const query =
        known?.data && !known.error && !known.isInvalidated
          ? {
              after: known.data.version,
              wait: isActive(known.data) ? ACTIVE_WAIT_SECONDS : WAIT_SECONDS,
            }
          : {};
      return read(source, "", { query, signal });
    },
    gcTime: 0,
    retry: false,
  });
}

/** Follows a run. An ended one is followed too, since devices report later. */
export function useLiveRun(source: Source, initialData?: Run) {
  const client = useQueryClient();
  const key = JSON.stringify(source);

  // A browser has six connections to a host, so hidden tabs must not hold theirs.
  useEffect(() => {
    const release = () => {
      if (document.hidden) client.cancelQueries({ queryKey: runKey(JSON.parse(key)), stale: true });
    };
    document.addEventListener("visibilitychange", release);
    return () => document.removeEventListener("visibilitychange", release);
  }, [client, key]);

  return useQuery({
    ...runQuery(source),
    initialData,
    refetchOnMount: false,
    // Pausing between answers leaves the processor to the measurements.
    refetchInterval: ({ state: { data, error } }) => {
      if (error instanceof ApiError && error.refused) return false;
      if (error || !data || !isActive(data)) return 2000;
      return data.measurements.length > 0 ? 1000 : 300;
    },
  });
}

/** The run without its progress, which keeps its identity until a result changes. */
export function useResults(source: Source, run: Run): Results {
  const { data } = useQuery({ ...runQuery(source), enabled: false, select: withoutProgress });
  return data ?? run;
}

function withoutProgress({ progress: _, version: __, ...results }: Run): Results {
  return results;
}

/** Changes whenever the analysis might. */
function revisionOf({ status, sizes, measurements, environments }: Results): string {
  const total = measurements.reduce((sum, row) => sum + row.value + (row.n ?? 0), 0);
  const compressed = sizes.filter((size) => "gzip" in size.compressed).length;
  return [
    status,
    sizes.length,
    compressed,
    total,
    ...environments.map(({ label }) => label),
  ].join();
}

/** What the server rendered the page from. */
export interface First {
  run?: Run;
  analysis?: Analysis;
  endpoints?: Endpoints;
  question: Question;
}

export function useAnalysis(source: Source, run: Results, question: Question, first: First) {
  const revision = revisionOf(run);
  const rendered =
    first.run &&
    revisionOf(first.run) === revision &&
    JSON.stringify(first.question) === JSON.stringify(question);
  return useQuery({
    queryKey: ["analysis", source, revision, question],
    queryFn: ({ signal }) => read(source, "/analysis", { query: { ...question, wait: 0 }, signal }),
    initialData: rendered ? first.analysis : undefined,
    enabled: run.sizes.length > 0,
    // The server reads a run and its analysis at once, and an active run may change between.
    staleTime: isActive(run) ? 0 : Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => (state.data?.pending && !isActive(run) ? 1000 : false),
    placeholderData: keepPreviousData,
  });
}
