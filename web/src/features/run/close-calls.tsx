import type { Run } from "@/api/types";
import { rerun, useStartRun } from "@/features/new-run/start-run";
import { formatLabel } from "@/lib/formats";
import { bytes } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { ErrorNotice, Notice } from "@/ui/states";

type CloseCall = Run["payloads"][number]["close_calls"][number];

/** Objects that could be a record or a map, with both figures and a way to take the other. */
export function CloseCalls({ run, readOnly }: { run: Run; readOnly: boolean }) {
  const { start, busy, error } = useStartRun(({ path, is_map }: CloseCall) => {
    const changes = new FormData();
    for (const name of ["maps", "records"] as const) {
      const others = run.options[name].filter((each) => each !== path);
      changes.set(name, [...others, ...((name === "maps") === is_map ? [] : [path])].join());
    }
    return rerun(run.id, changes);
  });
  const calls = run.payloads.flatMap(({ name, close_calls }) =>
    close_calls.map((call) => ({ name, call })),
  );
  return (
    <>
      {calls.map(({ name, call }) => (
        <Notice
          key={`${name} ${call.path}`}
          title={`${call.path}${run.payloads.length > 1 ? ` in ${name}` : ""} is measured as a ${call.is_map ? "map" : "record"}`}
          action={
            !readOnly && (
              <Button busy={busy} onClick={() => start(call)}>
                Measure as a {call.is_map ? "record" : "map"}
              </Button>
            )
          }
        >
          {Object.entries(call.as_map).map(
            ([format, size]) =>
              `${formatLabel(format)} takes ${bytes(size)} with a map, and ${bytes(call.as_record[format] ?? 0)} with a record. `,
          )}
          A record sends no keys, but needs a new schema for each new one.
        </Notice>
      ))}
      <ErrorNotice error={error} />
    </>
  );
}
