import { useSearchParams } from "next/navigation";
import type { Schemas } from "@/api/types";
import { pointName } from "@/features/run/wording";
import { updateUrl, useUrlChoice } from "@/lib/url-state";
import { LabelledSelect } from "@/ui/field";
import { letterOf, ONLY_PAYLOAD } from "./sides";

type Comparison = Schemas["Comparison"];
type Row = { payload: string; items: number | null };

/** Payloads that the reader set against each other, each as `BASE=HEAD`. */
export function usePairs(): string[] {
  return useSearchParams().getAll("pair");
}

function baseName({ renamed }: Comparison, payload: string): string {
  return Object.entries(renamed).find(([, head]) => head === payload)?.[0] ?? payload;
}

/** The payload and sweep point shown. It goes by the base's name, whatever the others call it. */
export function usePoint(comparisons: Comparison[]) {
  const names = comparisons.flatMap((each) => each.sizes.map((row) => baseName(each, row.payload)));
  const single = new Set(names).size <= 1;
  const keyOf = (each: Comparison, { payload, items }: Row) =>
    pointName(single ? ONLY_PAYLOAD : baseName(each, payload), items);
  const sizes = comparisons.flatMap((each) =>
    each.sizes.map((row) => ({ ...row, key: keyOf(each, row) })),
  );
  const points = [...new Set(sizes.map(({ key }) => key))];
  const inBase = sizes.filter(({ base }) => base !== null);
  const usual = inBase.findLast(({ head }) => head !== null) ?? inBase[0] ?? sizes[0];
  const [point, choose] = useUrlChoice("point", [usual?.key ?? "", ...points]);
  const atPoint = comparisons.map((each) => ({
    ...each,
    sizes: each.sizes.filter((row) => keyOf(each, row) === point),
    measurements: each.measurements.filter((row) => keyOf(each, row) === point),
  }));
  return { points, point, choose, atPoint };
}

interface PartnerProps {
  comparison: Comparison;
  /** Its sizes at the point shown. */
  rows?: Schemas["SizeChange"][];
  side: number;
}

/** Asks which of a run's payloads stands for the base's, where none has its name. */
export function Partner({ comparison, rows = [], side }: PartnerProps) {
  const pairs = usePairs();
  const row = rows.find(({ base }) => base !== null);
  if (!row) return null;
  const base = baseName(comparison, row.payload);
  const chosen = pairs.find((pair) => pair === `${base}=${row.payload}`);
  const namesIn = (run: "base" | "head") =>
    new Set(comparison.sizes.filter((each) => each[run] !== null).map(({ payload }) => payload));
  const [inBase, inHead] = [namesIn("base"), namesIn("head")];
  const free = [...inHead].filter((name) => name === row.payload || !inBase.has(name));
  if (!chosen && (inHead.has(row.payload) || !free.length)) return null;
  return (
    <LabelledSelect
      label={`Its partner in ${letterOf(side)}`}
      className="w-64 max-w-full"
      value={chosen ? row.payload : ""}
      options={[{ value: "", label: "None" }, ...free.map((value) => ({ value, label: value }))]}
      onChange={(head) =>
        updateUrl({
          point: pointName(base, row.items),
          pair: [...pairs.filter((pair) => pair !== chosen), ...(head ? [`${base}=${head}`] : [])],
        })
      }
    />
  );
}
