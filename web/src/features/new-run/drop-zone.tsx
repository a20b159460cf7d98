import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { FileUp } from "lucide-react";
import { type ChangeEvent, useEffect, useRef, useState } from "react";
import { Button } from "@/ui/button";
import { ErrorNotice } from "@/ui/states";
import type { InputFile } from "./inputs";
import { readChosen, readDropped } from "./read-files";

/** Takes files and folders dropped anywhere on the page, so that a near miss loses nothing. */
export function DropZone({ onAdd }: { onAdd: (files: InputFile[]) => void }) {
  const [over, setOver] = useState(false);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const { mutate: add, error } = useMutation({
    mutationFn: (reading: Promise<InputFile[]>) => reading,
    onSuccess: (added) => onAdd(added),
  });

  useEffect(() => {
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover");
      if (event.type === "drop") add(readDropped(event.dataTransfer));
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, follow, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [add]);

  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    add(readChosen(target.files ?? []));
    // Lets the same file be chosen again.
    target.value = "";
  }

  return (
    <div
      className={clsx(
        "flex flex-col items-center justify-center gap-1 rounded-lg border border-dashed px-6 py-8 text-center",
        over ? "border-accent bg-accent-soft" : "border-edge bg-page",
      )}
    >
      <FileUp aria-hidden strokeWidth={1.5} className="mb-1 size-7 text-muted" />
      <p className="font-medium">Drop files or a folder</p>
      <p className="max-w-xs text-muted text-sm">
        JSON, JSON Lines, XML, HAR or a binary message. Add a .proto, .fbs, .avsc, .avdl, .thrift,
        .capnp, XSD, OpenAPI or JSON Schema file if you have one.
      </p>
      <div className="my-3 flex flex-wrap justify-center gap-2">
        <Button onClick={() => files.current?.click()}>Choose files</Button>
        <Button onClick={() => folder.current?.click()}>Choose a folder</Button>
      </div>
      <ErrorNotice error={error} />
      <input ref={files} hidden type="file" multiple aria-label="Files" onChange={choose} />
      <input
        ref={folder}
        hidden
        type="file"
        aria-label="Folder"
        onChange={choose}
        {...{ webkitdirectory: "" }}
      />
    </div>
  );
}
