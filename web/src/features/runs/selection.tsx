import { useQueries } from "@tanstack/react-query";
import { Columns2, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { ApiError } from "@/api/problem";
import { read } from "@/api/source";
import type { RunSummary } from "@/api/types";
import { useUrlText } from "@/lib/url-state";
import { Button, IconButton } from "@/ui/button";

// The API compares no more.
const MOST_SELECTED = 8;

/** The runs ticked for a comparison. They outlast a search, but not their deletion. */
export function useSelection(listed: RunSummary[] | undefined) {
  const [text, setText] = useUrlText("selected");
  const ids = [...new Set(text.split(",").filter(Boolean))].slice(0, MOST_SELECTED);
  const rowOf = (id: string) => listed?.find((run) => run.id === id);
  const unlisted = useQueries({
    queries: ids.map((id) => ({
      queryKey: ["runs", "name", id],
      queryFn: async () => (await read({ id }, "")).name,
      enabled: listed !== undefined && !rowOf(id),
    })),
  });
  const runs = ids.flatMap((id, index) => {
    const { data, error } = unlisted[index] ?? {};
    const gone = error instanceof ApiError && error.refused;
    return gone ? [] : [{ id, name: rowOf(id)?.name ?? data ?? "…" }];
  });
  return {
    runs,
    full: runs.length === MOST_SELECTED,
    has: (id: string) => runs.some((run) => run.id === id),
    set(id: string, checked: boolean) {
      const others = runs.map((run) => run.id).filter((each) => each !== id);
      // The list has a rerun above its original, which is the natural base.
      const rerun = others.findIndex((each) => rowOf(each)?.rerun_of === id);
      if (checked) others.splice(rerun < 0 ? others.length : rerun, 0, id);
      setText(others.join(","));
    },
  };
}

type Selection = ReturnType<typeof useSelection>;

export function CompareButton({ selection: { runs, full } }: { selection: Selection }) {
  const router = useRouter();
  const enough = runs.length > 1;
  const query = new URLSearchParams(runs.map(({ id }) => ["run", id]));
  return (
    <div className="ml-auto flex items-center gap-3">
      <span className="text-muted text-sm">
        {full && `At most ${MOST_SELECTED} runs. `}
        {enough ? "The first is the base." : "Select two or more runs."}
      </span>
      <Button
        variant={enough ? "primary" : "plain"}
        icon={Columns2}
        disabled={!enough}
        onClick={() => router.push(`/compare?${query}`)}
      >
        Compare{enough && ` ${runs.length} runs`}
      </Button>
    </div>
  );
}

/** Names every ticked run, since the list may not show it. */
export function SelectedRuns({ selection }: { selection: Selection }) {
  return (
    <ol aria-label="Runs to compare" className="flex flex-wrap gap-2 empty:hidden">
      {selection.runs.map(({ id, name }) => (
        <li key={id} className="flex max-w-64 items-center rounded-md bg-accent-soft pl-2 text-sm">
          <span className="truncate">{name}</span>
          <IconButton
            icon={X}
            label={`Leave out ${name}`}
            onClick={() => selection.set(id, false)}
          />
        </li>
      ))}
    </ol>
  );
}
