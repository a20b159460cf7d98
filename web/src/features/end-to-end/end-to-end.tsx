import type { Analysis } from "@/api/types";
import { EnvironmentSelect } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { withCompression } from "@/features/run/wording";
import { formatColor, formatLabel } from "@/lib/formats";
import { decimal } from "@/lib/numbers";
import { Card, CardHeader, Disclosure, Section } from "@/ui/layout";
import { DeliveryTable } from "./delivery-table";
import { NetworkFields } from "./network-fields";
import { StepsChart } from "./steps-chart";
import { TradeOffs } from "./trade-offs";

export function EndToEnd({ view }: { view: View }) {
  const model = view.analysis?.end_to_end;
  const deliveries = model?.deliveries.filter(view.shown) ?? [];
  if (!model || deliveries.length === 0) return null;
  return (
    <Section
      id="end-to-end"
      title="End to end"
      description="A model of the time to usable data: the network is calculated, the rest is measured."
      actions={
        <>
          <EnvironmentSelect view={view} className="w-48" />
          <NetworkFields {...model} />
        </>
      }
    >
      <div className="grid gap-4 lg:grid-cols-2">
        <StepsChart view={view} model={model} deliveries={deliveries} />
        <div className="grid min-w-0 grid-rows-[auto_1fr] gap-4">
          <Bands {...model} />
          <TradeOffs view={view} />
        </div>
      </div>
      <Disclosure summary="Every codec and compression, with client memory and traffic">
        <Card>
          <DeliveryTable view={view} deliveries={deliveries} />
        </Card>
      </Disclosure>
    </Section>
  );
}

function Bands({ bands, summary }: Analysis["end_to_end"]) {
  if (bands.length === 0) return null;
  return (
    <Card>
      <CardHeader title="The winner, by bandwidth" description={bands.length === 1 && summary} />
      <ol className="flex flex-wrap gap-x-1 gap-y-3 px-4 pb-4 text-sm">
        {bands.map(({ from_mbps: from, to_mbps: to, winner }) => (
          <li
            key={from}
            className="wrap-anywhere flex-1 basis-36 border-t-4 pt-1.5 pr-2"
            style={{ borderColor: formatColor(winner.format) }}
          >
            <span className="block text-muted text-xs">{range(from, to)}</span>
            <span className="font-medium">
              {withCompression(winner.codec ?? formatLabel(winner.format), winner.compression)}
            </span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function range(from: number | null, to: number | null): string {
  if (from === null) return to === null ? "Any bandwidth" : `Below ${decimal(to)} Mbit/s`;
  return to === null
    ? `Above ${decimal(from)} Mbit/s`
    : `${decimal(from)} to ${decimal(to)} Mbit/s`;
}
