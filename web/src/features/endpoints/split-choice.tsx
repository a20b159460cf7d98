import type { Run } from "@/api/types";
import type { InputFile } from "@/features/new-run/inputs";
import type { Settings } from "@/features/new-run/settings";
import { rerun, useStartRun } from "@/features/new-run/start-run";
import { Button } from "@/ui/button";
import { Checkbox } from "@/ui/field";
import { ErrorNotice } from "@/ui/states";

/** How these files could be split, and how they will be. A capture is, unless the user says no. */
export function splitOf(files: InputFile[], { split, sweep }: Settings) {
  const names = files.flatMap(({ kind, name }) => (kind === "payload" ? name : []));
  const hasCapture = names.some((name) => /\.har(\.json)?(\.gz)?$/i.test(name));
  const several = names.length > 1 || names.some((name) => /\.zip$/i.test(name));
  const offered = hasCapture || split === "endpoint" ? "endpoint" : several ? "file" : "";
  const wanted = split ? split !== "none" : hasCapture && !sweep.trim();
  return { offered, chosen: wanted ? offered : "" };
}

interface SplitChoiceProps {
  split: ReturnType<typeof splitOf>;
  onChange: (split: string) => void;
}

export function SplitChoice({ split: { offered, chosen }, onChange }: SplitChoiceProps) {
  if (!offered) return null;
  return (
    <Checkbox
      checked={chosen !== ""}
      onChange={({ target }) => onChange(target.checked ? offered : "none")}
    >
      {offered === "endpoint"
        ? "Split the capture by endpoint, with a schema for each"
        : "These files are unrelated: give each a schema and a verdict of its own"}
    </Checkbox>
  );
}

/** For a capture that was measured as one type of message. */
export function SplitOffer({ run }: { run: Run }) {
  const again = useStartRun(() => {
    const changes = new FormData();
    changes.set("split", "endpoint");
    changes.set("sweep", "");
    return rerun(run.id, changes);
  });
  if (run.options.split || !run.payloads.some(({ kind }) => kind === "HAR capture")) return null;
  return (
    <div className="flex flex-col items-start gap-2">
      <Button busy={again.busy} onClick={() => again.start()}>
        Split by endpoint
      </Button>
      <ErrorNotice error={again.error} />
    </div>
  );
}
