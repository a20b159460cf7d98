import { useQuery } from "@tanstack/react-query";
import { ArrowRight, LoaderCircle } from "lucide-react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { Section } from "@/ui/layout";
import { ErrorNotice } from "@/ui/states";
import { useStartRun } from "./start-run";

export function useExamples({ enabled = true } = {}) {
  return useQuery({
    queryKey: ["examples"],
    queryFn: () => unwrap(api.GET("/api/v1/examples")),
    staleTime: Number.POSITIVE_INFINITY,
    enabled,
  });
}

export function Examples() {
  const { data, error, refetch } = useExamples();
  return (
    <Section
      id="examples"
      title="Or try an example"
      description="One click runs it on this installation. The data is generated; the figures are measured."
    >
      <ErrorNotice error={error} onRetry={refetch} />
      <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
        {data?.items.map((example) => (
          <ExampleCard key={example.id} {...example} />
        ))}
      </ul>
    </Section>
  );
}

function ExampleCard({ id, title, summary, variants }: Schemas["Example"]) {
  const { start, busy, error } = useStartRun((variant?: string) =>
    unwrap(
      api.POST("/api/v1/examples/{example}/runs", {
        params: { path: { example: id } },
        body: { variant },
      }),
    ),
  );
  return (
    <li className="relative flex flex-col gap-1 rounded-xl border bg-surface p-4 hover:border-accent">
      <button
        type="button"
        disabled={busy}
        onClick={() => start(undefined)}
        className="group flex items-center justify-between gap-2 text-left font-semibold after:absolute after:inset-0"
      >
        {title}
        {busy ? (
          <LoaderCircle aria-hidden className="size-4 shrink-0 animate-spin" />
        ) : (
          <ArrowRight aria-hidden className="size-4 shrink-0 text-muted group-hover:text-accent" />
        )}
      </button>
      <p className="text-muted text-sm">{summary}</p>
      {variants.length > 1 && (
        <div className="mt-auto flex flex-wrap gap-1 pt-2">
          {variants.map((variant) => (
            <Button
              key={variant.id}
              size="sm"
              disabled={busy}
              className="relative font-normal text-xs"
              onClick={() => start(variant.id)}
            >
              {variant.title}
            </Button>
          ))}
        </div>
      )}
      <ErrorNotice error={error} />
    </li>
  );
}
