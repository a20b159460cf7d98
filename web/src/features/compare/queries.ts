import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError } from "@/api/problem";
import { read, type Source } from "@/api/source";
import type { Schemas } from "@/api/types";
import { usePairs } from "./pairing";

type Comparisons = Schemas["Comparisons"];

const isMissing = (error: unknown) => error instanceof ApiError && error.status === 404;

/** Follows runs that are still going, and leaves out those that are gone. */
export function useComparisons(source: Source, first?: Comparisons) {
  const pair = usePairs();
  const [firstPairs] = useState(String(pair));
  return useQuery({
    queryKey: ["comparisons", source, pair],
    queryFn: () => compareRemaining(source, pair),
    initialData: String(pair) === firstPairs ? first : undefined,
    placeholderData: keepPreviousData,
    enabled: !("runs" in source) || source.runs.length > 1,
    refetchInterval: ({ state }) => (state.data && isUnsettled(state.data) ? 2_000 : false),
  });
}

function isUnsettled({ runs, comparisons }: Comparisons): boolean {
  return (
    runs.some(({ status }) => status === "queued" || status === "running") ||
    comparisons.some((each) => each.deliveries_pending || each.compatibility?.status === "pending")
  );
}

async function compareRemaining(source: Source, pair: string[]): Promise<Comparisons> {
  const compare = (of: Source) => read(of, "/comparisons", { query: { pair } });
  try {
    return await compare(source);
  } catch (error) {
    if (!("runs" in source) || !isMissing(error)) throw error;
    const found = await Promise.all(
      source.runs.map((id) =>
        read({ id }, "").catch((cause) => (isMissing(cause) ? [] : Promise.reject(cause))),
      ),
    );
    const runs = found.flat();
    if (runs.length > 1) return compare({ runs: runs.map(({ id }) => id) });
    return { runs, comparisons: [], together_status: null };
  }
}
