"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { api, unwrap } from "@/api/client";
import { read } from "@/api/source";
import { useProjects } from "@/features/projects/queries";
import { ErrorNotice, Loading, Notice } from "@/ui/states";
import { Examples } from "./examples";
import type { Draft } from "./kept-draft";
import { RunForm } from "./run-form";
import { settingsOf } from "./settings";

export function NewRunPage() {
  const from = useSearchParams().get("from");
  const projects = useProjects();
  const draft = useQuery({
    queryKey: ["draft", from],
    queryFn: () => draftOf(from ?? ""),
    enabled: from !== null,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-4">
      <header className="py-2 sm:py-6">
        <h1 className="text-balance font-semibold text-2xl tracking-tight sm:text-3xl">
          Which wire format fits your data?
        </h1>
        <p className="mt-2 max-w-2xl text-muted sm:text-[15px]/6">
          Give it a sample. It is measured for size, time and memory as JSON, Protobuf, FlatBuffers,
          MessagePack, CBOR, XML, Avro, Thrift and Cap&apos;n Proto, and the schemas are written for
          you.
        </p>
      </header>
      {projects.length > 0 && projects.every(({ role }) => role === "viewer") && (
        <Notice title="You are a viewer">
          You can read your projects' runs, under Runs. To start one, ask an owner to make you a
          member, or create a project of your own.
        </Notice>
      )}
      <ErrorNotice error={draft.error} />
      {draft.isLoading ? (
        <Loading label="Fetching the run's files" />
      ) : (
        <RunForm key={from} from={from} earlier={draft.data} />
      )}
      <Examples />
    </div>
  );
}

/** An earlier run's files and options, to edit. */
async function draftOf(id: string): Promise<Draft> {
  const run = await read({ id }, "");
  const files = run.files.map(async ({ name, kind }, index) => {
    const params = { path: { id, index } };
    const request = api.GET("/api/v1/runs/{id}/files/{index}", { params, parseAs: "blob" });
    // An empty file comes without a body.
    return { name, kind, content: (await unwrap(request)) ?? new Blob() };
  });
  return {
    files: await Promise.all(files),
    settings: settingsOf(run),
    roots: run.roots,
    problem: run.error ?? undefined,
  };
}
