import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { api, unwrap } from "@/api/client";
import { ApiError } from "@/api/problem";
import { read } from "@/api/source";
import type { Run } from "@/api/types";
import { isActive } from "@/features/run/view";

// After this long, the run's own page is the better place to wait.
const PATIENCE_MS = 15_000;

// The generated types spell a file as a string. A `FormData` is sent as it is.
export function submitRun(form: FormData): Promise<Run> {
  return unwrap(api.POST("/api/v1/runs", { body: form as never }));
}

export function rerun(id: string, changes = new FormData()): Promise<Run> {
  const body = changes.keys().next().done ? undefined : (changes as never);
  return unwrap(api.POST("/api/v1/runs/{id}/rerun", { params: { path: { id } }, body }));
}

function isStalled(run: Run): boolean {
  return Boolean(run.progress?.stalled);
}

/** Follows a run until it is `ready` or has ended. If it failed, throws the reason. */
export async function follow(started: Run, ready: (run: Run) => boolean): Promise<Run> {
  let run = started;
  while (isActive(run) && !ready(run)) {
    if (run.progress?.stalled) {
      throw new ApiError(503, {
        title: "Nothing can read the files",
        detail: run.progress.stalled,
      });
    }
    run = await read({ id: run.id }, "", { query: { after: run.version, wait: 3 } });
  }
  if (run.error) throw new ApiError(422, { ...run.error, roots: run.roots });
  return run;
}

/** The answer to "How does this travel?" is a question of the run's page, so it goes along. */
function addressOf(run: Run): string {
  const travel = new URLSearchParams(window.location.search).get("travel");
  const question = new URLSearchParams(travel ? { travel } : {});
  // Whoever names the fields that they read is asking about time.
  if (run.options.read_paths.length > 0) question.set("priority", "time");
  return `/runs/${run.id}${String(question) && `?${question}`}`;
}

export function comparedWith(base: string, id: string): string {
  return `/compare?run=${base}&run=${id}`;
}

/**
 * Starts a run, and opens its page once its files have been read. A fault in them comes back as
 * the mutation's error, so the form that holds them stays on screen. With a `base`, what opens is
 * the comparison with that run, once all sizes are in.
 */
export function useStartRun<Input = void>(
  start: (input: Input) => Promise<Run>,
  onError?: (error: Error) => void,
  base?: string,
) {
  const router = useRouter();
  const ready = (run: Run) => (base ? run.progress?.stage === "measuring" : run.sizes.length > 0);
  const open = (run: Run) => router.push(base ? comparedWith(base, run.id) : addressOf(run));
  const mutation = useMutation({
    mutationFn: async (input: Input) => {
      const started = await start(input);
      const deadline = Date.now() + PATIENCE_MS;
      return follow(started, (run) => ready(run) || isStalled(run) || Date.now() > deadline);
    },
  });
  return {
    // Given here, the callback is dropped if the reader has gone to another page meanwhile.
    start: (input: Input) => mutation.mutate(input, { onError, onSuccess: open }),
    busy: mutation.isPending || mutation.isSuccess,
    error: mutation.error,
    reset: mutation.reset,
  };
}
