"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { api, unwrap } from "@/api/client";
import { count } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { Button } from "@/ui/button";
import { PageHeader } from "@/ui/layout";
import { ListCard } from "@/ui/list-card";
import { Time } from "@/ui/time";
import { SeriesPage } from "./series-page";

export function HistoryPage() {
  const params = useSearchParams();
  const [name, project] = [params.get("name"), params.get("project") ?? undefined];
  if (name) return <SeriesPage {...{ name, project }} />;
  return <SeriesList project={project} cursor={params.get("cursor") ?? undefined} />;
}

function SeriesList(query: { project?: string; cursor?: string }) {
  const series = useQuery({
    queryKey: ["history", query],
    queryFn: () => unwrap(api.GET("/api/v1/history", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const next = series.data?.next ?? null;
  return (
    <>
      <PageHeader
        title="History"
        description="Within a project, runs of the same name form a series, by branch and commit."
      />
      <ListCard
        label="Series"
        query={series}
        keyOf={({ project, name }) => JSON.stringify([project, name])}
        empty={{
          title: "No history yet",
          hint: "Submit a run under the same name for each commit, and its sizes are charted here.",
        }}
        columns={[
          {
            title: "Name",
            cell: ({ project, name }) => (
              <Link
                href={`/history?${new URLSearchParams({ project, name })}`}
                className="inline-block min-w-36 font-medium hover:underline"
              >
                {name}
              </Link>
            ),
          },
          { title: "Project", cell: ({ project }) => project },
          { title: "Latest", cell: ({ latest_at }) => <Time value={latest_at} /> },
          { title: "Runs", numeric: true, cell: ({ runs }) => count(runs) },
        ]}
      />
      {(next || query.cursor) && (
        <div className="flex justify-end gap-2">
          <Button disabled={!query.cursor} onClick={() => updateUrl({ cursor: null })}>
            Newest
          </Button>
          <Button disabled={!next} onClick={() => updateUrl({ cursor: next })}>
            Older
          </Button>
        </div>
      )}
    </>
  );
}
