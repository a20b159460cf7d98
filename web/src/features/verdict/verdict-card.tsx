import clsx from "clsx";
import { Info } from "lucide-react";
import type { Analysis } from "@/api/types";
import type { View } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { updateUrl } from "@/lib/url-state";
import { Badge, FormatName, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Loading, Notice } from "@/ui/states";
import { Ladder } from "./ladder";
import { MeasureMore } from "./measure-more";
import { Question } from "./question";
import { travelChanges } from "./travel";

type Verdict = Analysis["verdict"];

const OUTCOMES: Record<Verdict["outcome"], { label: string; tone: Tone }> = {
  switch: { label: "Worth switching", tone: "good" },
  keep: { label: "No need to switch", tone: "accent" },
  estimate: { label: "Estimate", tone: "warn" },
  none: { label: "No verdict", tone: "neutral" },
};
const INCONCLUSIVE = { label: "Inconclusive", tone: "warn" } as const;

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
        {verdict ? (
          <Answer view={view} verdict={verdict} />
        ) : (
          <Loading label="Working out the verdict" rows={2} />
        )}
      </div>
      <Question view={view} />
    </section>
  );
}

function Answer({ view, verdict }: { view: View; verdict: Verdict }) {
  const { outcome, headline, steps, details, reversals, basis, pick, undecided } = verdict;
  const caveats = verdict.caveats.filter(
    (text) => !reversals.some((turn) => turn.sentence === text),
  );
  const badge = outcome === "keep" && undecided.length > 0 ? INCONCLUSIVE : OUTCOMES[outcome];
  return (
    <div className="wrap-anywhere flex max-w-4xl flex-col gap-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 font-medium text-sm">
        <Badge tone={badge.tone}>{badge.label}</Badge>
        {pick && (
          <FormatName format={pick.format}>
            {withCompression(pick.codec ?? formatLabel(pick.format), pick.compression)}
            {pick.tuned && ", with fitting types"}
          </FormatName>
        )}
        {basis && <span className="font-normal text-muted text-xs">{basis}</span>}
      </div>
      <h2 className="text-pretty font-semibold text-xl tracking-tight sm:text-[1.375rem]/7">
        {headline}
      </h2>
      {steps.length > 1 && <Ladder steps={steps} />}
      {reversals.map(({ travel, sentence }) => (
        <Notice
          key={sentence}
          tone="warn"
          action={
            <Button
              size="sm"
              onClick={() => updateUrl(travel ? travelChanges(travel) : { compression: null })}
            >
              Show that
            </Button>
          }
        >
          {sentence}
        </Notice>
      ))}
      {details.length > 0 && (
        <ul className="list-disc pl-4 text-sm/[1.375rem] marker:text-edge">
          {details.map((detail) => (
            <li key={detail}>{detail}</li>
          ))}
        </ul>
      )}
      {caveats.map((caveat) => (
        <p key={caveat} className="flex gap-2 text-muted text-sm">
          <Info aria-hidden className="mt-[3px] size-3.5 shrink-0" />
          {caveat}
        </p>
      ))}
      <MeasureMore view={view} verdict={verdict} />
    </div>
  );
}
