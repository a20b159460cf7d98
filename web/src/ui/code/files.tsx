import { useEffect, useState } from "react";
import type { Problem } from "@/api/problem";
import { Select } from "../field";
import { CodeEditor } from ".";

interface CodeFilesProps {
  /** Text by file name. */
  files: Record<string, string>;
  /** Read-only when left out. */
  onChange?: (files: Record<string, string>) => void;
  problem?: Problem;
}

/** One file at a time, out of several. A problem opens the file that it is in. */
export function CodeFiles({ files, onChange, problem }: CodeFilesProps) {
  const [chosen, choose] = useState<string>();
  useEffect(() => {
    if (problem?.file) choose(problem.file);
  }, [problem]);
  const names = Object.keys(files);
  const name = names.find((each) => each === chosen) ?? names[0] ?? "";

  return (
    <div className="min-w-0 overflow-clip rounded-lg border">
      <div className="flex min-h-9 items-center border-b bg-page px-1.5 py-1 font-mono text-xs">
        {names.length > 1 ? (
          <Select
            aria-label="File"
            value={name}
            options={names.map((each) => ({ value: each, label: each }))}
            onChange={choose}
          />
        ) : (
          <span className="truncate px-2 text-muted">{name}</span>
        )}
      </div>
      <CodeEditor
        label={`Contents of ${name}`}
        fileName={name}
        value={files[name] ?? ""}
        problem={problem?.file === name ? problem : undefined}
        onChange={onChange && ((text) => onChange({ ...files, [name]: text }))}
        className="max-h-[26rem]"
      />
    </div>
  );
}
