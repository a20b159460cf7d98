import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { read } from "@/api/source";
import type { Schemas } from "@/api/types";
import { useReadOnly } from "@/features/projects/queries";
import type { View } from "@/features/run/view";
import { sentAs } from "@/features/run/wording";
import { formatLabel, formatsOf } from "@/lib/formats";
import { bytes, percent } from "@/lib/numbers";
import { useUrlChoice } from "@/lib/url-state";
import { Segmented } from "@/ui/choices";
import { Card, CardHeader, Section } from "@/ui/layout";
import { ErrorNotice, Loading } from "@/ui/states";
import { AdviceTable, pathsOf } from "./advice-table";
import { Remarks } from "./remarks";
import { TakeAdvice } from "./take-advice";

type AdviceList = Schemas["AdviceList"];

function useAdvice({ source }: View, query: object, enabled = true) {
  const { data, ...rest } = useQuery({
    queryKey: ["advice", source, query],
    queryFn: ({ signal }) => read(source, "/advice", { query, signal }),
    // A 202 has no items.
    refetchInterval: ({ state }) => (state.data && !state.data.items ? 1000 : false),
    staleTime: Number.POSITIVE_INFINITY,
    enabled,
  });
  return { ...rest, advice: data?.items ? data : undefined };
}

export function Tuning({ view }: { view: View }) {
  const { delivery, batch, compression, choices } = view;
  const plain = useAdvice(view, {});
  const isPlain = compression === "none" && delivery !== "kafka";
  const way = { delivery, batch, compression };
  const sent = useAdvice(
    view,
    { ...way, key_bytes: choices.key, registry: choices.registry },
    !isPlain && Boolean(plain.advice?.items.length),
  );
  const { advice } = plain;
  const totals =
    advice?.totals.filter((each) => each.payload === view.payload && view.shown(each)) ?? [];
  const [first, ...others] = formatsOf(totals.filter((each) => each.tuned_bytes < each.bytes));
  return (
    <Section
      id="types"
      title="Types that fit the data"
      description="Each saving is measured by encoding, and every value of the upload comes back as it was written."
    >
      <ErrorNotice error={plain.error} onRetry={plain.refetch} />
      <ErrorNotice error={sent.error} onRetry={sent.refetch} />
      {!advice && !plain.error && (
        <Card>
          <Loading label="Trying other types" />
        </Card>
      )}
      {advice && first && (
        <Advised
          view={view}
          advice={sent.advice ?? advice}
          formats={[first, ...others]}
          sent={isPlain ? undefined : { label: sentAs(way), known: Boolean(sent.advice) }}
        />
      )}
      {advice && !first && advice.notes.length === 0 && (
        <p className="text-sm">No change of type would make these messages smaller.</p>
      )}
      {advice && <Remarks advice={advice} />}
    </Section>
  );
}

interface AdvisedProps {
  view: View;
  advice: AdviceList;
  formats: [string, ...string[]];
  sent?: { label: string; known: boolean };
}

function Advised({ view, advice, formats, sent }: AdvisedProps) {
  const { source, run, payload } = view;
  const steps = view.analysis?.verdict.steps.filter((step) => step.choice.tuned) ?? [];
  const step = steps.findLast((each) => each.advised) ?? steps[0];
  const usual = formats.find((each) => each === step?.choice.format) ?? formats[0];
  const [format, choose] = useUrlChoice("types", [usual, ...formats]);
  // Undefined is all. Paths stay out of the address, which a link without them would pass on.
  const [ticked, setTicked] = useState<string[]>();
  const readOnly = useReadOnly(source, run.project);

  const here = (each: { payload: string; format: string }) =>
    each.payload === payload && each.format === format;
  const total = advice.totals.find(here);
  if (!total) return null;
  const rows = advice.items.filter(here);
  const every = [...new Set(advice.items.flatMap(pathsOf))];
  const paths = ticked ?? every;
  const taken = rows.filter((row) => pathsOf(row).some((path) => paths.includes(path)));
  const isWhole = taken.length === rows.length;
  const saves = isWhole
    ? total.bytes - total.tuned_bytes
    : taken.reduce((sum, row) => sum + row.saves, 0);
  const caveats = [...new Set(taken.map((row) => row.caveat))].filter(Boolean);
  const each = (size: number) => bytes(size / total.messages);

  return (
    <>
      <Segmented
        hideLabel
        label="Types for"
        value={format}
        options={formats.map((value) => ({ value, label: formatLabel(value) }))}
        onChange={choose}
      />
      <Card>
        <CardHeader
          title={
            taken.length === 0
              ? `${formatLabel(format)} takes ${each(total.bytes)} a message`
              : `${formatLabel(format)} would take ${isWhole ? "" : "about "}${each(total.bytes - saves)} a message in place of ${each(total.bytes)}: ${percent(saves / total.bytes)} less`
          }
          description={`With ${taken.length} of ${rows.length} changes, uncompressed${view.items === null ? "" : ", for the payload as uploaded"}.`}
        />
        <AdviceTable
          {...{ rows, taken, sent }}
          messages={total.messages}
          onTickAll={readOnly ? undefined : (on) => setTicked(on ? undefined : [])}
          onTick={(row, on) => {
            const others = paths.filter((path) => !pathsOf(row).includes(path));
            setTicked(on ? [...others, ...pathsOf(row)] : others);
          }}
        />
        {caveats.length > 0 && (
          <p className="border-t px-4 py-3 text-muted text-xs">
            This holds for the data seen. {caveats.join(" ")}
          </p>
        )}
        {run.visibility === "data" && (
          <TakeAdvice {...{ source, format, readOnly }} id={run.id} paths={ticked} />
        )}
      </Card>
    </>
  );
}
