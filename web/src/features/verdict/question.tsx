import { EnvironmentSelect } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { compressionOptions } from "@/features/run/wording";
import { formatLabel, formatsOf } from "@/lib/formats";
import { isCodecMetric } from "@/lib/metrics";
import { updateUrl } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { LabelledSelect } from "@/ui/field";
import { TravelSelect } from "./travel";

const PRIORITIES = [
  { value: "bytes", label: "Bytes" },
  { value: "time", label: "Time" },
  { value: "memory", label: "Memory" },
  { value: "end_to_end", label: "End to end" },
] as const;
const TARGETS = [
  { value: "server", label: "Servers" },
  { value: "mobile", label: "Phones" },
] as const;

/** What the verdict beside it answers. */
export function Question({ view }: { view: View }) {
  const { run, choices, environment } = view;
  const codecs = run.measurements
    .filter((row) => row.environment === environment?.id && isCodecMetric(row.metric))
    .map((row) => row.codec);
  const baselines = [
    ...formatsOf(run.sizes).map((format) => ({ value: format, label: formatLabel(format) })),
    ...[...new Set(codecs)].sort().map((codec) => ({ value: codec, label: codec })),
  ];
  const baseline = baselines.find(({ value }) => value === choices.baseline)?.value;
  return (
    <div className="grid grid-cols-2 content-start gap-3 border-t p-4 lg:border-t-0 lg:border-l">
      <TravelSelect className="col-span-2" />
      <div className="col-span-2">
        <Segmented
          label="What matters most"
          value={choices.priority}
          options={PRIORITIES}
          onChange={(priority) => updateUrl({ priority: priority === "bytes" ? null : priority })}
        />
      </div>
      <LabelledSelect
        label="In use now"
        value={baseline ?? view.baselineFormat}
        options={baselines}
        onChange={(value) => updateUrl({ baseline: value })}
      />
      <LabelledSelect
        label="Compressed now"
        value={view.analysis?.selection.baseline_compression ?? "none"}
        options={compressionOptions(view.compressions)}
        onChange={(today) => updateUrl({ today })}
      />
      <LabelledSelect
        label="Read by"
        value={choices.target}
        options={TARGETS}
        onChange={(target) => updateUrl({ target: target === "server" ? null : target })}
      />
      <EnvironmentSelect view={view} />
    </div>
  );
}
