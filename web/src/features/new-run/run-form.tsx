import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useEffect, useState } from "react";
import { ApiError, problemOf } from "@/api/problem";
import type { Schemas } from "@/api/types";
import { SplitChoice, splitOf } from "@/features/endpoints/split-choice";
import { RootField } from "@/features/schemas/root-field";
import { TravelSelect } from "@/features/verdict/travel";
import { Button } from "@/ui/button";
import { Card, Disclosure } from "@/ui/layout";
import { Notice, ProblemNotice } from "@/ui/states";
import { DropZone } from "./drop-zone";
import { FileList } from "./file-list";
import { addChosen, type InputFile, merge, pastedFile } from "./inputs";
import { type Draft, keepDraft, keptDraft } from "./kept-draft";
import { Options } from "./options";
import { PasteBox } from "./paste-box";
import { PreviewDialog } from "./preview-dialog";
import { DEFAULT_SETTINGS, type Settings, toFormData } from "./settings";
import { follow, submitRun, useStartRun } from "./start-run";

const NOTHING_YET = {
  title: "There is nothing to measure",
  detail: "Drop a file, or paste a message.",
};

/** `earlier` holds the files and options of the run `from`. */
export function RunForm({ from, earlier }: { from: string | null; earlier?: Draft }) {
  const [draft] = useState(() => keptDraft(from) ?? earlier);
  const [notes, setNotes] = useState<string[]>([]);
  const [files, setFiles] = useState(draft?.files ?? []);
  const [pasted, setPasted] = useState(draft?.pasted ?? { payload: "", schema: "" });
  const [settings, setSettings] = useState(draft?.settings ?? DEFAULT_SETTINGS);
  const [roots, setRoots] = useState(draft?.roots ?? []);
  const [problem, setProblem] = useState(draft?.problem);
  const [open, setOpen] = useState(draft?.problem?.file ?? undefined);
  const change = (changes: Partial<Settings>) => setSettings({ ...settings, ...changes });

  const boxes = (["payload", "schema"] as const).filter((box) => pasted[box].trim());
  const inputs = [...files, ...boxes.map((box) => pastedFile(pasted[box], box))];
  const hasSchema = inputs.some((file) => file.kind === "schema");

  const split = splitOf(inputs, settings);

  async function submit(extra: Record<string, string> = {}) {
    setProblem(undefined);
    if (inputs.every((file) => file.kind === "ignored")) throw new ApiError(422, NOTHING_YET);
    const message = hasSchema ? settings.message : "";
    return submitRun(toFormData(inputs, { ...settings, message, split: split.chosen, ...extra }));
  }
  function showFault(error: Error) {
    const fault = problemOf(error);
    setProblem(fault);
    if (fault.file) setOpen(fault.file);
    if (fault.roots?.length) setRoots(fault.roots);
  }
  const run = useStartRun(() => submit(), showFault);
  const preview = useMutation({
    mutationFn: async () => follow(await submit({ preview: "true", sweep: "" }), () => false),
    onSuccess: (previewed) => setRoots(previewed.roots),
    onError: showFault,
  });
  useEffect(() => keepDraft(from, { files, pasted, settings, roots, problem }, run.busy));

  function adopt(schema: Schemas["SchemaFiles"]) {
    const added = Object.entries(schema.files).map(
      ([name, text]): InputFile => ({ name, kind: "schema", content: new Blob([text]) }),
    );
    if (!hasSchema) change({ message: schema.root ?? "" });
    setFiles(merge(files, added));
    setOpen(added[0]?.name);
    preview.reset();
  }

  return (
    <Card>
      <form
        aria-label="New run"
        className="flex flex-col gap-4 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          run.start();
        }}
      >
        <div className="grid gap-4 md:grid-cols-2">
          <DropZone
            onAdd={(chosen) => {
              const added = addChosen(files, chosen, problem?.file);
              setFiles(added.files);
              setNotes(added.notes);
              setProblem(undefined);
            }}
          />
          <PasteBox pasted={pasted} problem={problem} onChange={setPasted} />
        </div>
        {problem && <ProblemNotice problem={problem} />}
        {notes.length > 0 && <Notice>{notes.slice(0, 5).join("\n")}</Notice>}
        <FileList {...{ files, open, problem }} onOpen={setOpen} onChange={setFiles} />
        <SplitChoice split={split} onChange={(split) => change({ split })} />
        {hasSchema && (
          <RootField
            value={settings.message}
            roots={roots}
            onChange={(message) => change({ message })}
          />
        )}
        <TravelSelect className="sm:w-60" />
        <Disclosure summary="Options">
          <Options settings={settings} onChange={change} />
        </Disclosure>
        <div className="-mx-4 flex flex-wrap items-center gap-3 border-t px-4 pt-4">
          <Button
            type="submit"
            variant="primary"
            size="lg"
            icon={Play}
            busy={run.busy}
            disabled={preview.isPending}
          >
            Run benchmark
          </Button>
          <Button
            size="lg"
            busy={preview.isPending}
            disabled={run.busy || split.chosen !== ""}
            onClick={() => preview.mutate()}
          >
            See the schemas first
          </Button>
          <span role="status" className="text-muted text-sm">
            {(run.busy || preview.isPending) && "Sending and reading the files"}
          </span>
        </div>
      </form>
      {preview.data && <PreviewDialog run={preview.data} onEdit={adopt} onClose={preview.reset} />}
    </Card>
  );
}
