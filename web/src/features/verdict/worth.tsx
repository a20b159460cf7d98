import type { Schemas } from "@/api/types";
import { Traffic } from "@/features/end-to-end/traffic";
import { NumberField } from "@/features/run/number-field";
import type { View } from "@/features/run/view";
import { count, decimal, signed } from "@/lib/numbers";
import { Card, Disclosure, Section } from "@/ui/layout";
import { RowHeader, Table, Td, Th } from "@/ui/table";

const money = (value: number) => (value >= 100 ? count(value) : decimal(value));
const COLUMNS = [
  { key: "gb_sent", label: "GB sent", write: decimal },
  { key: "gb_stored", label: "GB stored", write: decimal },
  { key: "cores", label: "Cores", write: decimal },
  { key: "money", label: "Money", write: money },
  { key: "money_saved", label: "Change", write: (saved: number) => signed(-saved, money) },
] as const;
const PRICES = [
  { name: "price-transfer", key: "price_transfer", label: "Price of a GB sent" },
  { name: "price-storage", key: "price_storage", label: "Price of a GB-month" },
  { name: "price-cpu", key: "price_cpu", label: "Price of a core-hour" },
] as const;

export function Worth({ view }: { view: View }) {
  const { analysis, choices } = view;
  if (!analysis || analysis.end_to_end.traffic.length === 0) return null;
  const { worth } = analysis;
  return (
    <Section
      id="traffic"
      title="What it is worth in a month"
      description="Each step of the verdict at your rate. Money needs your own prices, in any one currency."
    >
      <Card>
        <div className="grid grid-cols-2 items-end gap-3 p-4 sm:flex sm:flex-wrap">
          <NumberField
            label="Messages a day"
            name="daily"
            className="sm:w-36"
            value={choices.daily ?? worth.messages_per_day}
          />
          <NumberField
            optional
            label="Days kept"
            name="days"
            className="sm:w-24"
            value={choices.days}
          />
          {PRICES.map(({ key, ...field }) => (
            <NumberField
              key={key}
              optional
              className="sm:w-36"
              value={choices.prices[key]}
              {...field}
            />
          ))}
        </div>
        {worth.costs.length > 0 && <Costs {...worth} />}
      </Card>
      <Disclosure summary="Traffic of every format and compression, against JSON + gzip">
        <Traffic view={view} />
      </Disclosure>
    </Section>
  );
}

function Costs({ costs, formula, cores_label }: Schemas["Worth"]) {
  const columns = COLUMNS.filter(({ key }) => costs.some((cost) => cost[key]));
  return (
    <>
      <Table label="A month with each step">
        <thead>
          <tr>
            <Th>Step</Th>
            {columns.map(({ key, label }) => (
              <Th key={key} numeric>
                {key === "cores" ? cores_label : label}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {costs.map((cost) => (
            <tr key={cost.kind} className={cost.advised ? undefined : "text-muted"}>
              <RowHeader>
                {cost.label} {!cost.advised && <span className="font-normal">(not advised)</span>}
              </RowHeader>
              {columns.map(({ key, write }) => (
                <Td key={key} numeric>
                  {cost[key] !== null && write(cost[key])}
                </Td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      <ul aria-label="Formula" className="border-t px-4 py-3 text-muted text-xs leading-5">
        {formula.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </>
  );
}
