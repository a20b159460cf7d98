import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { api, unwrap } from "@/api/client";
import { ApiError } from "@/api/problem";
import type { Run, Schemas } from "@/api/types";
import { runKey } from "@/features/run/queries";
import { plural } from "@/lib/numbers";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { DialogActions } from "@/ui/dialog";
import { LabelledSelect, TextField } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/states";
import { type Draft, MappingRow } from "./mapping-row";

interface MappingFormProps {
  run: Run;
  preview: Schemas["Preview"];
  onBack: () => void;
  onDone: () => void;
}

export function MappingForm({ run, preview, onBack, onDone }: MappingFormProps) {
  const client = useQueryClient();
  const [machine, setMachine] = useState(preview.machine);
  const [drafts, setDrafts] = useState<Draft[]>(() =>
    preview.rows.map((row) => ({ ...row, wanted: row.source !== "none" })),
  );
  const rows = drafts
    .filter((draft) => draft.wanted)
    .map(({ benchmark, mapping }) => ({ benchmark, mapping }));
  const store = useMutation({
    mutationFn: (replace: boolean) =>
      unwrap(
        api.POST("/api/v1/runs/{id}/imports", {
          params: { path: { id: run.id } },
          body: { harness: preview.harness, machine, rows, replace },
        }),
      ),
    onSuccess: async () => {
      await client.invalidateQueries({ queryKey: runKey({ id: run.id }) });
      onDone();
    },
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    store.mutate(false);
  };
  const clash =
    store.error instanceof ApiError && store.error.status === 409 && store.error.problem;
  const sharedNotes = onAll(preview.rows, "notes");
  const sharedWarnings = onAll(preview.rows, "warnings");
  const { os, runtime, emulator, emulator_known } = preview.machine;

  return (
    <form onSubmit={submit} onChange={store.reset} className="flex flex-col gap-4">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <TextField
          label="Device"
          required
          maxLength={200}
          value={machine.model}
          onChange={(event) => setMachine({ ...machine, model: event.target.value })}
          className="w-full sm:w-72"
        />
        {!emulator_known && (
          <LabelledSelect
            label="It ran on"
            value={machine.emulator ? "simulator" : machine.emulator_known ? "device" : ""}
            options={[
              { value: "", label: "Unknown: the file does not tell" },
              { value: "device", label: "A real device" },
              { value: "simulator", label: "A simulator" },
            ]}
            onChange={(kind) =>
              setMachine({ ...machine, emulator: kind === "simulator", emulator_known: !!kind })
            }
            className="mr-auto"
          />
        )}
        <p className="flex flex-wrap items-center gap-2 text-muted text-sm sm:pb-1.5">
          <Badge tone="accent">{preview.label}</Badge>
          {emulator && <Badge tone="warn">Emulator</Badge>}
          {[os, runtime].filter((fact) => fact && fact !== preview.label).join(", ")}
        </p>
      </div>
      {sharedWarnings.length > 0 && <Notice tone="warn">{sharedWarnings.join("\n")}</Notice>}
      {sharedNotes.length > 0 && <Notice>{sharedNotes.join("\n")}</Notice>}
      <p className="text-sm">
        Tick the benchmarks that measured this run's data, and say what each one did. The project
        remembers it for the next file.
      </p>
      <ul className="divide-y overflow-y-auto rounded-lg border sm:max-h-[50vh]">
        {drafts.map((draft, index) => (
          <MappingRow
            key={draft.benchmark.name}
            run={run}
            draft={draft}
            notes={draft.benchmark.notes.filter((note) => !sharedNotes.includes(note))}
            warnings={draft.benchmark.warnings.filter((text) => !sharedWarnings.includes(text))}
            onChange={(changed) => setDrafts((all) => all.with(index, changed))}
          />
        ))}
      </ul>
      {clash ? (
        <Notice
          tone="warn"
          title={clash.title}
          action={<Button onClick={() => store.mutate(true)}>Replace them</Button>}
        >
          {clash.detail}
        </Notice>
      ) : (
        <ErrorNotice error={store.error} />
      )}
      <DialogActions>
        <Button onClick={onBack}>Choose another file</Button>
        <Button type="submit" variant="primary" busy={store.isPending} disabled={rows.length === 0}>
          Import {plural(rows.length, "benchmark")}
        </Button>
      </DialogActions>
    </form>
  );
}

function onAll(rows: Schemas["PreviewRow"][], kind: "notes" | "warnings"): string[] {
  const notes = rows.filter((row) => !row.benchmark.problem).map((row) => row.benchmark[kind]);
  return (notes[0] ?? []).filter((note) => notes.every((others) => others.includes(note)));
}
