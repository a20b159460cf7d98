import { useState } from "react";
import type { Endpoints, Run } from "@/api/types";
import { rerun, useStartRun } from "@/features/new-run/start-run";
import { Button } from "@/ui/button";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Checkbox, TextField } from "@/ui/field";
import { ErrorNotice } from "@/ui/states";

/** A run's inputs never change, so a correction makes a new run. */
export function Regroup({ run, table }: { run: Run; table: Endpoints }) {
  const [open, setOpen] = useState(false);
  const again = useStartRun((changes: FormData) => rerun(run.id, changes));
  const measured = table.items.flatMap((row) => row.host ?? []);
  const others = table.left_out.flatMap((row) => (row.reason === "host" && row.host) || []);
  const hosts = [...new Set([...measured, ...others])];

  return (
    <>
      <Button onClick={() => setOpen(true)}>Correct the grouping</Button>
      {open && (
        <Dialog
          title="Correct the grouping"
          description="The same files are split again, as a new run."
          onClose={() => setOpen(false)}
        >
          <form
            className="flex flex-col gap-4"
            onSubmit={(event) => {
              event.preventDefault();
              again.start(new FormData(event.currentTarget));
            }}
          >
            {hosts.length > 0 && (
              <TextField
                name="routes"
                label="Routes"
                defaultValue={run.options.routes.join(", ")}
                hint="With commas between. /tags/{name} joins calls into one endpoint, and /top/100 keeps one apart."
              />
            )}
            <TextField
              name="skip"
              label="Leave out"
              defaultValue={run.options.skip.join(", ")}
              hint="Routes or files, such as /health, POST /metrics or /admin/*."
            />
            {hosts.length > 1 && (
              <fieldset className="wrap-anywhere flex flex-col gap-1">
                <legend className="mb-1 text-muted text-xs">Hosts</legend>
                {hosts.map((host) => (
                  <Checkbox
                    key={host}
                    name="hosts"
                    value={host}
                    defaultChecked={measured.includes(host)}
                  >
                    {host}
                  </Checkbox>
                ))}
              </fieldset>
            )}
            <ErrorNotice error={again.error} />
            <DialogActions>
              <Button type="submit" variant="primary" busy={again.busy}>
                Split again
              </Button>
            </DialogActions>
          </form>
        </Dialog>
      )}
    </>
  );
}
