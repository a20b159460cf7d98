import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { groupBy } from "@/lib/group-by";
import { Button } from "@/ui/button";
import { Card, CardHeader } from "@/ui/layout";
import { Message } from "@/ui/message";
import { ErrorNotice } from "@/ui/states";

type Code = Schemas["GeneratedCode"];

const POLL_MILLISECONDS = 500;

async function listCode(id: string): Promise<Code[]> {
  const request = api.GET("/api/v1/runs/{id}/generated-code", { params: { path: { id } } });
  return (await unwrap(request)).items;
}

/** Has a worker generate the code, waits for it, and saves it. */
async function download(id: string, target: Code["target"]): Promise<void> {
  const params = { path: { id, target } };
  let code = await unwrap(api.POST("/api/v1/runs/{id}/generated-code/{target}", { params }));
  while (code.status === "generating") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    code = (await listCode(id)).find((each) => each.target === target) ?? code;
  }
  if (code.status !== "ready") throw new Error(code.reason ?? "The code was not generated.");
  const link = document.createElement("a");
  link.href = `/api/v1/runs/${encodeURIComponent(id)}/generated-code/${target}/download`;
  link.download = "";
  link.click();
}

export function CodeDownloads({ runId }: { runId: string }) {
  const list = useQuery({ queryKey: ["generated-code", runId], queryFn: () => listCode(runId) });
  const saving = useMutation({ mutationFn: (target: Code["target"]) => download(runId, target) });
  const lacking = list.data?.filter(({ status }) => status === "unavailable") ?? [];
  return (
    <Card>
      <CardHeader
        title="Generated code"
        description="This run's Protobuf schema, as each language's own generator writes it."
      />
      <div className="flex flex-col gap-3 px-4 pb-4">
        <div className="flex min-h-8 flex-wrap gap-2">
          {list.data?.map(({ target, label, status }) => (
            <Button
              key={target}
              icon={Download}
              aria-label={`Download the code for ${label}`}
              busy={saving.isPending && saving.variables === target}
              disabled={status === "unavailable"}
              onClick={() => saving.mutate(target)}
            >
              {label}
            </Button>
          ))}
        </div>
        {[...groupBy(lacking, ({ reason }) => reason)].map(([reason, codes]) => (
          <p key={reason} className="text-muted text-xs">
            {codes.map(({ label }) => label).join(", ")}: <Message text={reason ?? ""} />
          </p>
        ))}
        <ErrorNotice error={list.error ?? saving.error} />
      </div>
    </Card>
  );
}
