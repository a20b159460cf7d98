import clsx from "clsx";
import { Timer } from "lucide-react";
import { Fragment, memo } from "react";
import type { Environment, Measurement } from "@/api/types";
import { isActive, type View } from "@/features/run/view";
import { Card } from "@/ui/layout";
import { Empty, Loading } from "@/ui/states";
import { MetricChart } from "./metric-chart";
import { SizeChart } from "./size-chart";

interface OverviewProps {
  view: View;
  onOpen: (measurement: Measurement) => void;
}

/** Size, time and memory side by side, with a row of panels for each environment. */
export const Overview = memo(function Overview({ view, onOpen }: OverviewProps) {
  const { compression, environments, memoryMetric } = view;
  const other = compression === "none" ? "gzip" : "none";
  return (
    <section id="charts" aria-labelledby="charts-title" className="flex flex-col gap-2">
      <h2 id="charts-title" className="sr-only">
        Size, time and memory
      </h2>
      <div className="grid gap-4 md:grid-cols-2 lg:grid-cols-3">
        <SizeChart view={view} compression={compression} />
        {/* A second size chart fills the place that is free with none or several environments. */}
        {environments.length !== 1 && (
          <div className={clsx("grid min-w-0", environments.length > 1 && "lg:row-start-2")}>
            <SizeChart view={view} compression={other} />
          </div>
        )}
        {environments.map((environment) => (
          <Fragment key={environment.id}>
            <div className="grid min-w-0 lg:col-start-2">
              <MetricChart {...{ view, environment, onOpen }} metric={timeIn(view, environment)} />
            </div>
            <MetricChart {...{ view, environment, onOpen }} metric={memoryMetric} />
          </Fragment>
        ))}
        {environments.length === 0 && <NoTimings view={view} />}
      </div>
      <p className="text-muted text-xs">
        Shorter is better. The dashed mark is the baseline, whiskers show the interval, and a bar
        with a break runs off the chart. “Same” is equivalent to the baseline, “unclear” is too
        close to tell, and ≈ marks an estimate.
      </p>
    </section>
  );
});

/** Until the reader chooses, a device that sent only other times shows the first of those. */
function timeIn(view: View, { id, kind }: Environment): string {
  const has = (metric: string) =>
    view.measurements.some((row) => row.environment === id && row.metric === metric);
  const free = kind === "device" && !view.choices.time;
  return (free && [view.timeMetric, ...view.timeMetrics].find(has)) || view.timeMetric;
}

function NoTimings({ view: { run } }: { view: View }) {
  const sizesOnly = run.options.profile === "size";
  return (
    <Card className="grid content-center">
      {isActive(run) && !sizesOnly ? (
        <Loading label="Time and memory follow the sizes" rows={6} />
      ) : (
        <Empty icon={Timer} title="No time or memory figures">
          {sizesOnly
            ? "This run measured sizes only. A rerun with another profile times the codecs."
            : "The run ended before any codec was measured."}
        </Empty>
      )}
    </Card>
  );
}
