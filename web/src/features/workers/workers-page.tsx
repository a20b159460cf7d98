"use client";

import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { count } from "@/lib/numbers";
import { Badge } from "@/ui/badge";
import { Card, PageHeader } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { Time } from "@/ui/time";

const QUEUES = { prepare: "Sizes", measure: "Timings" };

export function WorkersPage() {
  const workers = useQuery({
    queryKey: ["workers"],
    queryFn: () => unwrap(api.GET("/api/v1/workers")),
    refetchInterval: 3_000,
  });
  return (
    <>
      <PageHeader
        title="Workers"
        description="Sizes and timings have separate queues. A machine takes one run's timings at a time."
      />
      <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-4">
        {workers.data?.queues.map(({ name, waiting, running }) => (
          <Card key={name} className="px-4 py-3">
            <h2 className="text-muted text-xs">{QUEUES[name]}</h2>
            <p className="text-muted text-sm tabular-nums">
              <span className="font-semibold text-2xl text-ink">{count(waiting)}</span> waiting,{" "}
              {count(running)} running
            </p>
          </Card>
        ))}
      </div>
      <ListCard
        label="Workers"
        query={workers}
        keyOf={({ id }) => id}
        empty={{
          title: "No worker is running",
          hint: "Runs wait until one starts. `payloadbench doctor` on its machine says what is wrong.",
        }}
        columns={[
          { title: "Host", cell: ({ host }) => <span className="font-medium">{host}</span> },
          { title: "Runtimes", cell: ({ runtimes }) => runtimes.join(", ") || "None" },
          { title: "Queues", cell: ({ queues }) => queues.map((name) => QUEUES[name]).join(", ") },
          {
            title: "Uploads",
            cell: ({ sandboxed }) => (
              <Badge tone={sandboxed ? "good" : "warn"}>
                {sandboxed ? "Sandboxed" : "No sandbox"}
              </Badge>
            ),
          },
          { title: "Version", cell: ({ version }) => version },
          { title: "Started", cell: ({ started_at }) => <Time value={started_at} /> },
          { title: "Tasks now", numeric: true, cell: ({ tasks }) => count(tasks) },
        ]}
      />
    </>
  );
}
