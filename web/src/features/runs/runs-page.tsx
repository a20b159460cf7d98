"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Inbox, SearchX } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { api, unwrap } from "@/api/client";
import type { Run } from "@/api/types";
import { useProjects } from "@/features/projects/queries";
import { isActive } from "@/features/run/view";
import { oneOf } from "@/lib/one-of";
import { updateUrl, useUrlText } from "@/lib/url-state";
import { Button, buttonClass } from "@/ui/button";
import { Input, Select } from "@/ui/field";
import { Card, PageHeader } from "@/ui/layout";
import { Empty, ErrorNotice, Loading } from "@/ui/states";
import { Table, Th } from "@/ui/table";
import { RunRow, WIDE_ONLY } from "./run-row";
import { CompareButton, SelectedRuns, useSelection } from "./selection";
import { STATUSES } from "./status-badge";

const PAGE_SIZE = 25;
const STATUS_IDS = Object.keys(STATUSES) as Run["status"][];

function useRuns(params: URLSearchParams) {
  const filter = {
    q: params.get("q") ?? undefined,
    status: oneOf(params.get("status"), STATUS_IDS),
    project: params.get("project") ?? undefined,
  };
  const query = useInfiniteQuery({
    queryKey: ["runs", filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET("/api/v1/runs", {
          params: { query: { ...filter, cursor, limit: PAGE_SIZE } },
          signal,
        }),
      ),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.pages.some((page) => page.items.some(isActive)) ? 2000 : false,
  });
  return { filter, query, runs: query.data?.pages.flatMap((page) => page.items) };
}

export function RunsPage() {
  const params = useSearchParams();
  const projects = useProjects();
  const { filter, query, runs } = useRuns(params);
  const [search, setSearch] = useUrlText("q");
  const selection = useSelection(runs);

  return (
    <>
      <PageHeader title="Runs" />
      <div className="flex flex-wrap items-center gap-2">
        <Input
          type="search"
          aria-label="Search runs"
          placeholder="Search names, files, branches and commits"
          maxLength={200}
          className="w-full sm:w-80"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Select
          aria-label="Status"
          value={filter.status ?? ""}
          options={[
            { value: "", label: "Any status" },
            ...STATUS_IDS.map((value) => ({ value, ...STATUSES[value] })),
          ]}
          onChange={(status) => updateUrl({ status })}
        />
        {projects.length > 1 && (
          <Select
            aria-label="Project"
            className="max-w-56"
            value={filter.project ?? ""}
            options={[
              { value: "", label: "Any project" },
              ...projects.map(({ name }) => ({ value: name, label: name })),
            ]}
            onChange={(project) => updateUrl({ project })}
          />
        )}
        <CompareButton selection={selection} />
      </div>
      <SelectedRuns selection={selection} />
      <ErrorNotice error={query.error} onRetry={query.refetch} />
      {query.isPending && <Loading label="Loading the runs" />}
      {runs && (
        <Card>
          {runs.length === 0 ? (
            <NoRuns filtered={Object.values(filter).some(Boolean)} />
          ) : (
            <Table label="Runs">
              <Columns />
              <tbody>
                {runs.map((run) => (
                  <RunRow
                    key={run.id}
                    run={run}
                    selected={selection.has(run.id)}
                    full={selection.full}
                    onSelect={(checked) => selection.set(run.id, checked)}
                  />
                ))}
              </tbody>
            </Table>
          )}
        </Card>
      )}
      {query.hasNextPage && (
        <Button
          className="self-center"
          busy={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
        >
          Show older runs
        </Button>
      )}
    </>
  );
}

function Columns() {
  return (
    <thead>
      <tr>
        <Th>
          <span className="sr-only">Selected</span>
        </Th>
        <Th>Name</Th>
        <Th>Status</Th>
        <Th numeric className={WIDE_ONLY}>
          As JSON
        </Th>
        <Th className={WIDE_ONLY}>Smallest exact format</Th>
        <Th className="max-lg:hidden">Profile</Th>
        <Th className={WIDE_ONLY}>Submitted</Th>
        <Th>
          <span className="sr-only">Actions</span>
        </Th>
      </tr>
    </thead>
  );
}

function NoRuns({ filtered }: { filtered: boolean }) {
  if (filtered) {
    return (
      <Empty icon={SearchX} title="No run matches">
        Try fewer words, or another status.
      </Empty>
    );
  }
  const start = (
    <Link href="/" className={buttonClass({ variant: "primary" })}>
      Start a run
    </Link>
  );
  return (
    <Empty icon={Inbox} title="No runs yet" action={start}>
      Drop in a sample of your data, or try an example.
    </Empty>
  );
}
