import { RotateCw } from "lucide-react";
import { useState } from "react";
import { type Problem, problemOf } from "@/api/problem";
import { read, type Source } from "@/api/source";
import type { Schemas } from "@/api/types";
import { rerun, useStartRun } from "@/features/new-run/start-run";
import { useReadOnly } from "@/features/projects/queries";
import type { Results } from "@/features/run/view";
import { Button } from "@/ui/button";
import { CodeFiles } from "@/ui/code/files";
import { Checkbox } from "@/ui/field";
import { Card, Section } from "@/ui/layout";
import { ProblemNotice } from "@/ui/states";
import { RootField } from "./root-field";
import { isEditable, SchemaBrowser } from "./schema-browser";

type Schema = Schemas["SchemaFiles"];
type Files = Schema["files"];

function only(files: Files, keep: (path: string, text: string) => boolean): Files {
  return Object.fromEntries(Object.entries(files).filter(([path, text]) => keep(path, text)));
}

export function SchemaSection({ source, run }: { source: Source; run: Results }) {
  // The changed files of every tab. They go by path, since formats may share a schema.
  const [edits, setEdits] = useState<Files>({});
  const readOnly = useReadOnly(source, run.project);
  return (
    <Section
      id="schemas"
      title="Schemas"
      description={!readOnly && "Edit them here and run again to see what the change does."}
    >
      <Card className="p-4">
        <SchemaBrowser source={source} schemas={run.schemas}>
          {(schema, format) =>
            readOnly || !isEditable(format) ? (
              <CodeFiles files={schema.files} />
            ) : (
              <SchemaEditor {...{ run, schema, edits, setEdits }} />
            )
          }
        </SchemaBrowser>
      </Card>
    </Section>
  );
}

interface SchemaEditorProps {
  run: Results;
  schema: Schema;
  edits: Files;
  setEdits: (edits: Files) => void;
}

function SchemaEditor({ run, schema, edits, setEdits }: SchemaEditorProps) {
  const [root, setRoot] = useState("");
  const [asked, setAsked] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const here = only(edits, (path) => path in schema.files);
  const elsewhere = only(edits, (path) => !(path in schema.files));
  const files = { ...schema.files, ...here };
  const [edited, message] = [Object.keys(edits), root.trim()];
  const isChanged = Object.keys(here).length > 0;
  const mayLead = schema.origin !== "derived";
  // Another root type is one for every format.
  const leads = mayLead && (asked || message !== "");

  const { start, busy } = useStartRun(
    async () => {
      setProblem(undefined);
      const form = new FormData();
      const type = message || (leads && schema.origin === "inferred" && schema.root);
      if (type) form.append("message", type);
      // A root type only means something once the schema is an upload.
      if (leads && (asked || isChanged || schema.origin === "inferred")) {
        await addAsUpload(form, run, schema, files);
      }
      addFiles(form, "edit", leads ? elsewhere : edits);
      return rerun(run.id, form);
    },
    (error) => setProblem(problemOf(error)),
    run.id,
  );
  return (
    <>
      <CodeFiles
        files={files}
        problem={problem}
        onChange={(now) =>
          setEdits({ ...elsewhere, ...only(now, (path, text) => text !== schema.files[path]) })
        }
      />
      {problem && <ProblemNotice problem={problem} />}
      {edited.length > 0 && (
        <p className="wrap-anywhere text-muted text-sm">Edited: {edited.join(", ")}</p>
      )}
      {mayLead && (isChanged || schema.edited || leads) && (
        <Checkbox
          checked={leads}
          disabled={message !== ""}
          onChange={({ target }) => setAsked(target.checked)}
        >
          Also derive the other formats' schemas from this one
        </Checkbox>
      )}
      <div className="flex flex-wrap items-start gap-2 [&>button]:sm:mt-5">
        <RootField value={root} roots={run.roots} placeholder={schema.root} onChange={setRoot} />
        <Button
          variant="primary"
          icon={RotateCw}
          busy={busy}
          disabled={edited.length === 0 && !message && !asked}
          onClick={() => start()}
        >
          Run with these changes
        </Button>
        {isChanged && (
          <Button
            variant="quiet"
            onClick={() => {
              setEdits(elsewhere);
              setProblem(undefined);
            }}
          >
            Undo the edits
          </Button>
        )}
      </div>
    </>
  );
}

function addFiles(form: FormData, field: "schema" | "edit", files: Files) {
  for (const [name, text] of Object.entries(files)) form.append(field, new Blob([text]), name);
}

async function addAsUpload(form: FormData, run: Results, schema: Schema, own: Files) {
  const uploads = run.files.filter(({ kind }) => kind === "schema").map(({ name }) => name);
  let files = own;
  if (schema.origin === "uploaded" && Object.keys(own).some((name) => !uploads.includes(name))) {
    // A file inside a zip or a descriptor set cannot be replaced, so all are sent unpacked.
    form.append("drop_schema", "*");
    for (const { format, origin } of run.schemas) {
      if (origin !== "uploaded") continue;
      const other = await read({ id: run.id }, "/schemas/{format}", { path: { format } });
      files = { ...other.files, ...files };
    }
  }
  addFiles(form, "schema", files);
}
