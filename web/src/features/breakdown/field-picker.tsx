import { Timer } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { rerun, useStartRun } from "@/features/new-run/start-run";
import { useReadOnly } from "@/features/projects/queries";
import type { View } from "@/features/run/view";
import { plural } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { Checkbox, Input } from "@/ui/field";
import { Card, CardHeader } from "@/ui/layout";
import { ErrorNotice } from "@/ui/states";

const MOST_SHOWN = 60;

const isUnder = (path: string, parent: string) =>
  path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);

/** The breakdown's paths, to tick for a partial read. */
export function FieldPicker({ view, fields }: { view: View; fields: Schemas["FieldBytes"][] }) {
  const { run, source } = view;
  const asked = run.options.read_paths;
  const [ticked, setTicked] = useState(asked);
  const [search, setSearch] = useState("");
  const readOnly = useReadOnly(source, run.project);
  const { start, busy, error } = useStartRun(() => {
    const changes = new FormData();
    changes.set("read_paths", ticked.join());
    if (run.options.profile === "size") changes.set("profile", "standard");
    return rerun(run.id, changes);
  });
  // A list's items are the same choice as the list, and rows in brackets are no fields.
  const named = fields.map(({ path }) => path).filter((path) => !/^\(|\[\]$/.test(path));
  const paths = [...new Set([...named, ...asked])].sort();
  if (readOnly || paths.length < 2) return null;
  const found = paths.filter((path) => path.toLowerCase().includes(search.trim().toLowerCase()));

  function toggle(path: string) {
    const others = ticked.filter((each) => each !== path && !isUnder(each, path));
    setTicked(ticked.includes(path) ? others : [...others, path]);
  }

  return (
    <Card id="fields">
      <CardHeader
        title="Does your code read only some fields?"
        description="Tick them to time just that. A format that is read in place, such as FlatBuffers, skips the rest."
      />
      <div className="flex flex-col gap-3 px-4 pb-4">
        {paths.length > MOST_SHOWN && (
          <Input
            type="search"
            aria-label="Find a field"
            placeholder={`Find one of ${plural(paths.length, "field")}`}
            className="max-w-xs"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        )}
        <fieldset aria-label="Fields to read" className="min-w-0 gap-x-6 sm:columns-2 lg:columns-4">
          {found.slice(0, MOST_SHOWN).map((path) => {
            const implied = ticked.some((parent) => isUnder(path, parent));
            return (
              <div key={path} className="wrap-anywhere break-inside-avoid py-0.5">
                <Checkbox
                  checked={implied || ticked.includes(path)}
                  disabled={implied}
                  onChange={() => toggle(path)}
                >
                  {path}
                </Checkbox>
              </div>
            );
          })}
        </fieldset>
        <Button
          icon={Timer}
          className="self-start"
          busy={busy}
          disabled={ticked.length === 0}
          onClick={() => start()}
        >
          Time reading {ticked.length > 0 ? plural(ticked.length, "field") : "these"}
        </Button>
        <ErrorNotice error={error} />
      </div>
    </Card>
  );
}
