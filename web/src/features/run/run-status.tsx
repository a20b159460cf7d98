import { useMutation, useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import { api, unwrap } from "@/api/client";
import type { Run } from "@/api/types";
import { useExamples } from "@/features/new-run/examples";
import { plural } from "@/lib/numbers";
import { buttonClass } from "@/ui/button";
import { Disclosure } from "@/ui/layout";
import { Notice, ProblemNotice } from "@/ui/states";
import { CloseCalls } from "./close-calls";
import { ProgressCard } from "./progress-card";
import { runKey } from "./queries";

/** What a reader must know before the figures: progress, failure, and how inputs were read. */
export function RunStatus({ run, readOnly }: { run: Run; readOnly: boolean }) {
  const { id, progress, error, status, skipped } = run;
  const notes = run.notes.filter((note) => !note.startsWith("Close call: "));
  const client = useQueryClient();
  const cancel = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/runs/{id}/cancel", { params: { path: { id } } })),
    onSuccess: (cancelled) => client.setQueryData(runKey({ id }), cancelled),
  });
  const examples = useExamples({ enabled: !readOnly && run.example !== null });
  const example = examples.data?.items.find((each) => each.id === run.example);
  // A split run's are on the pages of its parts.
  const skips = run.options.split ? 0 : new Set(skipped.map((s) => s.codec ?? s.format)).size;

  const edit = !readOnly && (
    <Link href={`/?from=${id}`} className={buttonClass()}>
      Edit and run again
    </Link>
  );
  const noteLines = notes.map((note) => <p key={note}>{note}</p>);
  return (
    <>
      {progress && <ProgressCard progress={progress} cancel={readOnly ? undefined : cancel} />}
      {error && <ProblemNotice problem={error} action={edit} />}
      {status === "cancelled" && (
        <Notice title="This run was cancelled" action={edit}>
          {run.sizes.length > 0 ? "These are its results until then." : "It had no results yet."}
        </Notice>
      )}
      <CloseCalls run={run} readOnly={readOnly} />
      {(example || notes.length > 0 || skips > 0) && (
        <div className="wrap-anywhere -mt-1 flex flex-col gap-0.5 text-muted text-sm">
          {example && <p className="text-ink">{example.look_at}</p>}
          {notes.length > 2 ? (
            <Disclosure summary={`${notes.length} notes on how the files were read`}>
              {noteLines}
            </Disclosure>
          ) : (
            noteLines
          )}
          {skips > 0 && (
            <p>
              {plural(skips, "format or codec was", "formats or codecs were")} skipped.{" "}
              <a href="#fidelity" className="link">
                See why
              </a>
            </p>
          )}
        </div>
      )}
    </>
  );
}
