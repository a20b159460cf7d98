import clsx from "clsx";
import { Info } from "lucide-react";
import type { Analysis } from "@/api/types";
import { EnvironmentSelect } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { formatColor, formatLabel, formatsOf } from "@/lib/formats";
import { isCodecMetric } from "@/lib/metrics";
import { updateUrl } from "@/lib/url-state";
import { Badge, FormatName, type Tone } from "@/ui/badge";
import { Segmented } from "@/ui/choices";
import { LabelledSelect } from "@/ui/field";
import { Loading } from "@/ui/states";

type Verdict = Analysis["verdict"];

const OUTCOMES: Record<Verdict["outcome"], { label: string; tone: Tone }> = {
  switch: { label: "Worth switching", tone: "good" },
  keep: { label: "Keep what you have", tone: "accent" },
  estimate: { label: "Estimate", tone: "warn" },
  none: { label: "No verdict", tone: "neutral" },
};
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

export function VerdictCard({ view, stale }: { view: View; stale: boolean }) {
  const verdict = view.analysis?.verdict;
  const accent = verdict?.pick ? formatColor(verdict.pick.format) : "var(--color-edge)";
  return (
    <section
      aria-label="Verdict"
      className="grid overflow-clip rounded-xl border bg-surface lg:grid-cols-[1fr_21rem]"
    >
      <div
        aria-live="polite"
        aria-busy={stale}
        style={{ boxShadow: `inset 4px 0 ${accent}` }}
        className={clsx("min-w-0 py-5 pr-5 pl-6 sm:pl-7", stale && "cursor-progress")}
      >
        {verdict ? <Answer {...verdict} /> : <Loading label="Working out the verdict" rows={2} />}
      </div>
      <Question view={view} />
    </section>
  );
}

function Answer({ outcome, priority, headline, details, caveats, basis, pick }: Verdict) {
  // Compression can undo such a lead, and the headline then says so.
  const uncompressed = outcome === "switch" && priority === "bytes" && pick?.compression === "none";
  return (
    <div className="wrap-anywhere flex flex-col gap-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 font-medium text-sm">
        <Badge tone={OUTCOMES[outcome].tone}>
          {uncompressed ? "Best uncompressed" : OUTCOMES[outcome].label}
        </Badge>
        {pick && (
          <FormatName format={pick.format}>
            {withCompression(pick.codec ?? formatLabel(pick.format), pick.compression)}
          </FormatName>
        )}
        {basis && <span className="font-normal text-muted text-xs">{basis}</span>}
      </div>
      <h2 className="max-w-4xl text-pretty font-semibold text-xl tracking-tight sm:text-[1.375rem]/7">
        {headline}
      </h2>
      {details.length > 0 && (
        <ul className="max-w-4xl list-disc pl-4 text-sm/[1.375rem] marker:text-edge">
          {details.map((detail) => (
            <li key={detail}>{detail}</li>
          ))}
        </ul>
      )}
      {caveats.map((caveat) => (
        <p key={caveat} className="flex max-w-4xl gap-2 text-muted text-sm">
          <Info aria-hidden className="mt-[3px] size-3.5 shrink-0" />
          {caveat}
        </p>
      ))}
    </div>
  );
}

function Question({ view }: { view: View }) {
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
        onChange={(value) => updateUrl({ baseline: value === "json" ? null : value })}
      />
      <LabelledSelect
        label="Read by"
        value={choices.target}
        options={TARGETS}
        onChange={(target) => updateUrl({ target: target === "server" ? null : target })}
      />
      <EnvironmentSelect view={view} className="col-span-2" />
    </div>
  );
}
