import { ChevronDown, List } from "lucide-react";
import { formatLabel } from "@/lib/formats";
import { metricLabel } from "@/lib/metrics";
import { count } from "@/lib/numbers";
import { updateUrl } from "@/lib/url-state";
import { FormatName } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Segmented } from "@/ui/choices";
import { LabelledSelect } from "@/ui/field";
import { Menu, MenuCheck, MenuItem } from "@/ui/menu";
import { environmentOptions } from "./environment-name";
import type { View } from "./view";
import { compressionOptions } from "./wording";

const FIGURES = [
  { value: "absolute", label: "Absolute" },
  { value: "relative", label: "Relative" },
] as const;

export function FilterBar({ view }: { view: View }) {
  const { run, choices } = view;
  return (
    <section
      aria-label="Filters"
      className="z-20 -my-2 grid grid-cols-2 items-end gap-x-3 gap-y-2 bg-page py-2 sm:flex sm:flex-wrap lg:sticky lg:top-0"
    >
      <PointFilters view={view} />
      {run.environments.length > 1 && (
        <LabelledSelect
          label="Runtime"
          className="sm:w-40"
          value={choices.runtime ?? ""}
          options={[{ value: "", label: "All" }, ...environmentOptions(run.environments)]}
          onChange={(runtime) => updateUrl({ runtime })}
        />
      )}
      <FormatFilter view={view} />
      <LabelledSelect
        label="Compression"
        className="sm:w-32"
        value={choices.compression ? view.compression : ""}
        options={[
          { value: "", label: choices.compression ? "Auto" : `Auto: ${view.compression}` },
          ...compressionOptions(view.compressions),
        ]}
        onChange={(compression) => updateUrl({ compression })}
      />
      <MetricFilter label="Time" name="time" value={view.timeMetric} metrics={view.timeMetrics} />
      <MetricFilter
        label="Memory"
        name="memory"
        value={view.memoryMetric}
        metrics={view.memoryMetrics}
      />
      <div className="col-span-2 flex items-end justify-between gap-3 sm:ml-auto">
        <Segmented
          label="Figures"
          value={choices.relative ? "relative" : "absolute"}
          options={FIGURES}
          onChange={(figures) => updateUrl({ figures: figures === "relative" ? figures : null })}
        />
        <Menu trigger={<Button icon={List}>Sections</Button>}>
          <SectionLinks />
        </Menu>
      </div>
    </section>
  );
}

/** Which sections exist depends on the run, so they are read off the page as the menu opens. */
function SectionLinks() {
  return [...document.querySelectorAll("main section[id]")].map((section) => (
    <MenuItem key={section.id} onSelect={() => setTimeout(() => section.scrollIntoView())}>
      {section.querySelector("h2")?.textContent}
    </MenuItem>
  ));
}

function PointFilters({ view: { run, payload, items } }: { view: View }) {
  const payloads = [...new Set(run.sizes.map((size) => size.payload))];
  const points = new Map(
    run.sizes.filter((size) => size.payload === payload).map((size) => [size.items, size]),
  );
  return (
    <>
      {payloads.length > 1 && (
        <LabelledSelect
          label="Payload"
          className="sm:w-44"
          value={payload ?? ""}
          options={payloads.map((name) => ({ value: name, label: name }))}
          onChange={(name) => updateUrl({ payload: name })}
        />
      )}
      {points.size > 1 && (
        <LabelledSelect
          label="Items"
          className="sm:w-40"
          value={String(items ?? "")}
          options={[...points.values()]
            .sort((a, b) => (a.items ?? 0) - (b.items ?? 0))
            .map(({ items, synthetic }) => ({
              value: String(items ?? ""),
              label:
                items === null ? "As uploaded" : count(items) + (synthetic ? " (synthetic)" : ""),
            }))}
          onChange={(point) => updateUrl({ items: point })}
        />
      )}
    </>
  );
}

function FormatFilter({ view: { formats, allFormats } }: { view: View }) {
  const all = formats.length === allFormats.length;
  const some = formats.length === 1 ? formatLabel(formats[0] ?? "") : `${formats.length} formats`;

  function toggle(format: string, checked: boolean) {
    const next = allFormats.filter((each) => (each === format ? checked : formats.includes(each)));
    updateUrl({ formats: next.length === allFormats.length ? null : next.join(",") });
  }

  return (
    <div className="flex min-w-0 flex-col gap-1 sm:w-32">
      <span aria-hidden className="text-muted text-xs">
        Formats
      </span>
      <Menu
        trigger={
          <Button aria-label={`Formats: ${all ? "All" : some}`} className="pr-2! pl-2.5!">
            <span className="flex-1 truncate text-left font-normal">{all ? "All" : some}</span>
            <ChevronDown aria-hidden className="size-3.5 text-muted" />
          </Button>
        }
      >
        {allFormats.map((format) => (
          <MenuCheck
            key={format}
            checked={formats.includes(format)}
            onChange={(checked) => toggle(format, checked)}
          >
            <FormatName format={format} />
          </MenuCheck>
        ))}
        {!all && <MenuItem onSelect={() => updateUrl({ formats: null })}>Show all</MenuItem>}
      </Menu>
    </div>
  );
}

interface MetricFilterProps {
  label: string;
  name: string;
  value: string;
  metrics: string[];
}

function MetricFilter({ label, name, value, metrics }: MetricFilterProps) {
  if (metrics.length < 2) return null;
  return (
    <LabelledSelect
      label={label}
      className="sm:w-40"
      value={value}
      options={metrics.map((metric) => ({ value: metric, label: metricLabel(metric) }))}
      onChange={(metric) => updateUrl({ [name]: metric })}
    />
  );
}
