import { EnvironmentSelect } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { updateUrl } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Section } from "@/ui/layout";
import { Pair } from "./pair";
import { curveSeries, metricSeries, pointsOf } from "./series";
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
      <div className={environment ? "grid gap-4 lg:grid-cols-2" : undefined}>
        <SweepChart {...shared} metric="size" series={curveSeries(view, points, "bytes")} />
        {environment && (
          <>
            <SweepChart
              {...shared}
              metric="end_to_end"
              series={curveSeries(view, points, "total_ns")}
            />
            {[view.timeMetric, view.memoryMetric].map((metric) => (
              <SweepChart
                key={metric}
                {...shared}
                metric={metric}
                series={metricSeries(view, points, metric)}
              />
            ))}
          </>
        )}
      </div>
      <Pair {...shared} />
    </Section>
  );
}
