import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { api, unwrap } from "@/api/client";
import type { Run } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { ErrorNotice } from "@/ui/states";
import { MappingForm } from "./mapping-form";

const HARNESSES =
  "AndroidX Microbenchmark, XCTest, JMH, Go, BenchmarkDotNet, benchmark-ips, pytest-benchmark or Google Benchmark";

export function ImportResults({ run }: { run: Run }) {
  const [open, setOpen] = useState(false);
  if (run.sizes.length === 0) return null;
  return (
    <>
      <Button icon={FileUp} onClick={() => setOpen(true)}>
        Import
      </Button>
      {open && <ImportDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function ImportDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const preview = useMutation({ mutationFn: (file: File) => previewOf(run.id, file) });
  return (
    <Dialog
      title="Import results"
      description="Add what another harness measured on this run's data. It gets a panel of its own."
      wide={preview.isSuccess}
      onClose={onClose}
    >
      {preview.data ? (
        <MappingForm run={run} preview={preview.data} onBack={preview.reset} onDone={onClose} />
      ) : (
        <>
          <FilePicker busy={preview.isPending} onFile={preview.mutate} />
          <ErrorNotice error={preview.error} />
        </>
      )}
    </Dialog>
  );
}

function FilePicker({ busy, onFile }: { busy: boolean; onFile: (file: File) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const take = (files: FileList | null) => files?.[0] && onFile(files[0]);
  const drop = (event: DragEvent) => {
    event.preventDefault();
    take(event.dataTransfer.files);
  };
  return (
    <section
      aria-label="Drop a result file"
      onDragOver={(event) => event.preventDefault()}
      onDrop={drop}
      className="flex flex-col items-center gap-3 rounded-lg border border-edge border-dashed p-6 text-center"
    >
      <Button variant="primary" icon={FileUp} busy={busy} onClick={() => input.current?.click()}>
        Choose a result file
      </Button>
      <p className="text-muted text-sm">Or drop one here, from {HARNESSES}.</p>
      <input
        ref={input}
        type="file"
        hidden
        onChange={(event) => {
          take(event.target.files);
          // So that the same file can be chosen again once it is mended.
          event.target.value = "";
        }}
      />
    </section>
  );
}

function previewOf(id: string, file: File) {
  return unwrap(
    api.POST("/api/v1/runs/{id}/imports/preview", {
      params: { path: { id } },
      headers: { "Content-Type": "application/octet-stream" },
      // The generated types call any binary body a string.
      body: file as unknown as string,
      bodySerializer: (body) => body,
    }),
  );
}
