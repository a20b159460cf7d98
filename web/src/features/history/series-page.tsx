import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { ChartCard } from "@/charts/chart-card";
import { Lines } from "@/charts/lines";
import { formatColor, formatLabel, formatsOf } from "@/lib/formats";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { bytes, roundAmount } from "@/lib/numbers";
import { oneOf } from "@/lib/one-of";
import { updateUrl, useUrlChoice } from "@/lib/url-state";
import { LabelledSelect } from "@/ui/field";
import { PageHeader } from "@/ui/layout";
import { Empty, ErrorNotice, Loading } from "@/ui/states";
import { rowsOf, subjectsOf } from "./rows";
import { SeriesTable } from "./series-table";

const TRUNKS = ["main", "master", "trunk"];
const NO_BRANCH = "(no branch)";

const options = <T extends string>(values: readonly T[]) =>
  values.map((value) => ({ value, label: value }));

function useHistory(query: { name: string; project?: string; branch?: string }, enabled = true) {
  return useQuery({
    queryKey: ["history", "series", query],
    queryFn: () => unwrap(api.GET("/api/v1/history/series", { params: { query } })),
    enabled,
    refetchInterval: ({ state }) =>
      state.data?.points.some((point) => point.compatibility?.status === "pending") && 2_000,
  });
}

export function SeriesPage({ name, project }: { name: string; project?: string }) {
  const all = useHistory({ name, project });
  const unbranched = all.data?.points.filter((point) => point.branch === null) ?? [];
  const branches = [...(all.data?.branches ?? []), ...(unbranched.length ? [NO_BRANCH] : [])];
  const branch =
    oneOf(useSearchParams().get("branch"), branches) ??
    TRUNKS.find((trunk) => branches.includes(trunk)) ??
    all.data?.points.at(-1)?.branch ??
    NO_BRANCH;
  // Asked for by itself, since busy branches can crowd a quiet one out of the latest runs.
  const one = useHistory({ name, project, branch }, branch !== NO_BRANCH);
  const points = branch === NO_BRANCH ? all.data && unbranched : one.data?.points;
  const error = all.error ?? one.error;
  return (
    <>
      <PageHeader title={name} description={all.data && `History in ${all.data.project}`} />
      <ErrorNotice error={error} />
      {points ? (
        <Series {...{ points, branch, branches }} />
      ) : (
        !error && <Loading label="Loading the history" />
      )}
    </>
  );
}

interface SeriesProps {
  points: Schemas["HistoryPoint"][];
  branch: string;
  branches: string[];
}

function Series({ points, branch, branches }: SeriesProps) {
  const [compression, setCompression] = useUrlChoice("compression", COMPRESSIONS_AND_NONE);
  const subjectOf = subjectsOf(points);
  const sizes = points.toReversed().flatMap((point) => point.sizes);
  const subjects = [...new Set(sizes.map(subjectOf))];
  const subject = oneOf(useSearchParams().get("payload"), subjects) ?? subjects[0];
  if (!subject) return <Empty title="No finished run has this name" />;
  const rows = rowsOf(points, (size) => subjectOf(size) === subject, compression);
  const formats = formatsOf(sizes);
  return (
    <>
      <div className="flex flex-wrap gap-3">
        <LabelledSelect
          label="Branch"
          value={branch}
          options={options(branches)}
          onChange={(branch) => updateUrl({ branch })}
        />
        {subjects.length > 1 && (
          <LabelledSelect
            label="Payload"
            value={subject}
            options={options(subjects)}
            onChange={(payload) => updateUrl({ payload })}
          />
        )}
        <LabelledSelect
          label="Compression"
          value={compression}
          options={options(COMPRESSIONS_AND_NONE)}
          onChange={setCompression}
        />
      </div>
      <ChartCard
        title="Size over time"
        source={subject}
        caption="Oldest first. A rule marks each run whose size changed, or whose schema breaks readers."
        footer="Timings are not charted: those of different days cannot be compared. Compare two runs and measure them together."
      >
        <Lines
          scale="linear"
          write={bytes}
          writeTick={(value) => roundAmount(value, "bytes")}
          points={rows.map(({ label }) => ({ tick: label, title: label }))}
          marks={rows.flatMap((row, x) => {
            if (row.point.compatibility?.status === "breaks") return [{ x, label: "Breaks" }];
            return row.changed ? [{ x, label: "Δ" }] : [];
          })}
          series={formats.map((format) => ({
            label: formatLabel(format),
            color: formatColor(format),
            baseline: format === "json",
            values: rows.map((row) => row.sizes[format] ?? null),
          }))}
        />
      </ChartCard>
      <SeriesTable rows={rows} formats={formats} />
    </>
  );
}
