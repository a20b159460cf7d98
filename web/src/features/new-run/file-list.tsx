import { FileCode, FileText, Pencil, X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Problem } from "@/api/problem";
import { bytes } from "@/lib/numbers";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { CodeEditor } from "@/ui/code";
import { Select } from "@/ui/field";
import { editableText, type InputFile, type InputKind } from "./inputs";

const KINDS = [
  { value: "payload", label: "Payload" },
  { value: "schema", label: "Schema" },
  { value: "ignored", label: "Leave out" },
] as const;
const ORDER: InputKind[] = ["payload", "schema", "ignored"];
const SHOWN_AT_FIRST = 12;

interface FileListProps {
  files: InputFile[];
  /** The name of the file that is open in the editor. */
  open?: string;
  problem?: Problem;
  onOpen: (name?: string) => void;
  onChange: (files: InputFile[]) => void;
}

export function FileList({ files, open, problem, onOpen, onChange }: FileListProps) {
  const [all, setAll] = useState(false);
  if (files.length === 0) return null;
  const replace = (file: InputFile, changes: Partial<InputFile>) =>
    onChange(files.map((each) => (each === file ? { ...file, ...changes } : each)));
  const shown = files
    .toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
    .filter((file, index) => all || index < SHOWN_AT_FIRST || file.name === open);

  return (
    <div className="flex flex-col gap-1">
      <ul aria-label="Chosen files" className="divide-y rounded-lg border">
        {shown.map((file) => {
          const { name, kind, content } = file;
          const Icon = kind === "schema" ? FileCode : FileText;
          const faulty = problem?.file === name;
          return (
            <li key={name}>
              <div className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1 py-1.5 pr-1.5 pl-3 text-sm">
                <span className="flex min-w-0 flex-1 basis-48 items-center gap-2">
                  <Icon aria-hidden className="size-4 shrink-0 text-muted" />
                  <span
                    className={
                      kind === "ignored" ? "wrap-anywhere text-muted" : "wrap-anywhere font-medium"
                    }
                  >
                    {name}
                  </span>
                  {faulty && (
                    <Badge tone="bad">{problem.line ? `Line ${problem.line}` : "Error"}</Badge>
                  )}
                </span>
                <span className="text-muted tabular-nums">{bytes(content.size)}</span>
                <Select
                  aria-label={`Use ${name} as`}
                  value={kind}
                  options={KINDS}
                  onChange={(kind) => replace(file, { kind })}
                />
                <IconButton
                  icon={Pencil}
                  label={`Edit ${name}`}
                  aria-expanded={name === open}
                  onClick={() => onOpen(name === open ? undefined : name)}
                />
                <IconButton
                  icon={X}
                  label={`Remove ${name}`}
                  onClick={() => onChange(files.filter((each) => each !== file))}
                />
              </div>
              {name === open && (
                <FileEditor
                  file={file}
                  problem={faulty ? problem : undefined}
                  onChange={(content) => replace(file, { content, stamp: undefined })}
                />
              )}
            </li>
          );
        })}
      </ul>
      {files.length > 2 && (
        <div className="flex justify-end">
          {shown.length < files.length && (
            <Button variant="quiet" size="sm" onClick={() => setAll(true)}>
              Show all {files.length} files
            </Button>
          )}
          <Button variant="quiet" size="sm" onClick={() => onChange([])}>
            Remove all
          </Button>
        </div>
      )}
    </div>
  );
}

interface FileEditorProps {
  file: InputFile;
  problem?: Problem;
  onChange: (content: Blob) => void;
}

function FileEditor({ file: { name, content }, problem, onChange }: FileEditorProps) {
  const [loaded, setLoaded] = useState<{ content: Blob; text: string | null }>();
  const isLoaded = useEffectEvent((each: Blob) => each === loaded?.content);

  useEffect(() => {
    if (!isLoaded(content)) editableText(content).then((text) => setLoaded({ content, text }));
  }, [content]);

  if (!loaded) return null;
  if (loaded.text === null) {
    return (
      <p className="border-t p-3 text-muted text-sm">
        This file is too large to edit here, or is not UTF-8 text. Change it and drop it in again.
      </p>
    );
  }
  return (
    <CodeEditor
      label={`Contents of ${name}`}
      fileName={name}
      value={loaded.text}
      problem={problem}
      className="max-h-96 border-t"
      onChange={(text) => {
        const edited = new Blob([text]);
        setLoaded({ content: edited, text });
        onChange(edited);
      }}
    />
  );
}
