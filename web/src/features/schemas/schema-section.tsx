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
import { Card, Section } from "@/ui/layout";
import { ProblemNotice } from "@/ui/states";
import { RootField } from "./root-field";
import { isEditable, SchemaBrowser } from "./schema-browser";

type Schema = Schemas["SchemaFiles"];
type Files = Schema["files"];

export function SchemaSection({ source, run }: { source: Source; run: Results }) {
  // By format, so that looking at another schema loses no edit.
  const [edits, setEdits] = useState<Record<string, Files | undefined>>({});
  const readOnly = useReadOnly(source, run.project);
  return (
    <Section
      id="schemas"
      title="Schemas"
      description={!readOnly && "Edit one here and run again to see what the change does."}
    >
      <Card className="p-4">
        <SchemaBrowser source={source} schemas={run.schemas}>
          {(schema, format) =>
            readOnly || !isEditable(format) ? (
              <CodeFiles files={schema.files} />
            ) : (
              <SchemaEditor
                {...{ run, schema }}
                edited={edits[format]}
                onEdit={(files) => setEdits({ ...edits, [format]: files })}
              />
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
  edited?: Files;
  onEdit: (files?: Files) => void;
}

function SchemaEditor({ run, schema, edited, onEdit }: SchemaEditorProps) {
  const [root, setRoot] = useState("");
  const [problem, setProblem] = useState<Problem>();
  const { start, busy } = useStartRun(
    async () => {
      setProblem(undefined);
      return rerun(run.id, await changesOf(run, schema, edited, root.trim()));
    },
    (error) => setProblem(problemOf(error)),
  );
  return (
    <>
      <CodeFiles files={edited ?? schema.files} problem={problem} onChange={onEdit} />
      {problem && <ProblemNotice problem={problem} />}
      <div className="flex flex-wrap items-start gap-2 [&>button]:sm:mt-5">
        <RootField value={root} roots={run.roots} placeholder={schema.root} onChange={setRoot} />
        <Button
          variant="primary"
          icon={RotateCw}
          busy={busy}
          disabled={!edited && !root}
          onClick={() => start()}
        >
          Run with these changes
        </Button>
        {edited && (
          <Button
            variant="quiet"
            onClick={() => {
              onEdit(undefined);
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

async function changesOf(run: Results, schema: Schema, edited: Files | undefined, root: string) {
  const form = new FormData();
  const uploads = run.files.filter(({ kind }) => kind === "schema").map(({ name }) => name);
  // Another root type only means something once the schema is an upload.
  let files = edited ?? (uploads.length === 0 ? schema.files : {});
  const message = root || (schema.origin === "inferred" && schema.root);
  if (message) form.append("message", message);

  const packed =
    schema.origin === "uploaded" && Object.keys(files).some((name) => !uploads.includes(name));
  if (packed) {
    // A file inside a zip or a descriptor set cannot be replaced, so all are sent unpacked.
    form.append("drop_schema", "*");
    for (const { format, origin } of run.schemas) {
      if (origin !== "uploaded") continue;
      const other = await read({ id: run.id }, "/schemas/{format}", { path: { format } });
      files = { ...other.files, ...files };
    }
  }
  for (const [name, text] of Object.entries(files)) form.append("schema", new Blob([text]), name);
  return form;
}
