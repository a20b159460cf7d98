import type { Schemas } from "@/api/types";
import { updateUrl } from "@/lib/url-state";
import { LabelledSelect } from "@/ui/field";
import { curveLabel, pairSeries } from "./series";
import { type Axis, SweepChart } from "./sweep-chart";

type Curve = Schemas["Curve"];

const idOf = ({ choice }: Curve) => `${choice.codec ?? choice.format}:${choice.compression}`;

/** Any two choices, such as plain Protobuf and gzipped JSON. At first, today's and the advised. */
export function Pair(axis: Axis) {
  const { view, points } = axis;
  const { curves, verdict } = view.analysis ?? {};
  const lines = curves?.lines ?? [];
  const lineOf = (step?: Schemas["Step"]) => {
    const alike = lines.filter(
      ({ choice }) =>
        choice.format === step?.choice.format && choice.compression === step.choice.compression,
    );
    return alike.find(({ choice }) => choice.codec === step?.codec) ?? alike[0];
  };
  const steps = verdict?.steps ?? [];
  const usual = [steps[0], steps.slice(1).findLast((step) => step.advised) ?? steps.at(-1)];
  const pair = view.choices.pair.flatMap(
    (id, index) =>
      lines.find((line) => idOf(line) === id) ?? lineOf(usual[index]) ?? lines[index] ?? [],
  );
  if (pair.length < 2) return null;
  const options = lines
    .map((line) => ({ value: idOf(line), label: curveLabel(line) }))
    .sort((a, b) => a.label.localeCompare(b.label, "en"));
  const timed = pairSeries(view, points, pair, "total_ns");
  return (
    <>
      <div className="grid grid-cols-2 gap-3 sm:flex">
        {pair.map((line, index) => (
          <LabelledSelect
            key={index ? "second" : "first"}
            label={index ? "Against" : "Draw any choice"}
            className="sm:w-60"
            value={idOf(line)}
            options={options}
            onChange={(id) => updateUrl({ [index ? "second" : "first"]: id })}
          />
        ))}
      </div>
      <div className={timed.length > 0 ? "grid gap-4 lg:grid-cols-2" : undefined}>
        <SweepChart
          {...axis}
          mixed
          metric="size"
          series={pairSeries(view, points, pair, "bytes")}
        />
        {timed.length > 0 && <SweepChart {...axis} mixed metric="end_to_end" series={timed} />}
      </div>
    </>
  );
}
