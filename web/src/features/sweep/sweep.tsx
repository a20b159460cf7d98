import { EnvironmentSelect } from "@/features/run/environment-name";
import { sizeWith, type View } from "@/features/run/view";
import { formatLabel } from "@/lib/formats";
import { updateUrl } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Section } from "@/ui/layout";

import { pointsOf, seriesOf } from "./series";
import { SweepChart } from "./sweep-chart";

const SCALES = [
  { value: "log", label: "Log" },
  { value: "linear", label: "Linear" },
] as const;

export function Sweep({ view }: { view: View }) {
  const { run, choices, environment } = view;
  const { points, swept } = pointsOf(view);
  if (points.length < 2) return null;
  const path = run.payloads.find(({ name }) => name === view.payload)?.sweep_path;
  const synthetic = points.some((point) => point.synthetic)
    ? " Hollow points have more items than the sample, so the rest were synthesised."
    : "";

  const sizes = seriesOf(view, points, run.sizes, {
    label: (row) => formatLabel(row.format),
    value: (row) => (sizeWith(row, choices.compression) ?? Number.NaN) / row.messages,
    baseline: formatLabel(view.baselineFormat),
  });
  const measured = (metric: string) =>
    seriesOf(
      view,
      points,
      run.measurements.filter(
        (row) => row.environment === environment?.id && row.metric === metric,
      ),
      {
        label: (row) => row.codec,
        value: (row) => row.value,
        baseline: view.analysis?.selection.baseline_codec,
      },
    );
  const shared = { view, points, swept };

  return (
    <Section
      id="sweep"
      title={swept ? "As the payload grows" : "Across the payloads"}
      description={
        swept
          ? `By the number of items in ${path || "the list"}.${synthetic}`
          : "Smallest payload first. The best format for one may not be the best for another."
      }
      actions={
        <>
          <EnvironmentSelect view={view} className="w-48" />
          <Segmented
            label="Scale"
            value={choices.scale}
            options={SCALES}
            onChange={(scale) => updateUrl({ scale: scale === "log" ? null : scale })}
          />
        </>
      }
    >
      <div className={environment ? "grid gap-4 lg:grid-cols-3" : undefined}>
        <SweepChart {...shared} metric="size" unit="bytes" series={sizes} />
        {environment && (
          <>
            <SweepChart
              {...shared}
              metric={view.timeMetric}
              unit="ns"
              series={measured(view.timeMetric)}
            />
            <SweepChart
              {...shared}
              metric={view.memoryMetric}
              unit="bytes"
              series={measured(view.memoryMetric)}
            />
          </>
        )}
      </div>
    </Section>
  );
}
