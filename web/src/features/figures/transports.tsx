import type { Measurement } from "@/api/types";
import type { View } from "@/features/run/view";
import { ROUND_TRIP } from "@/lib/metrics";
import { Section } from "@/ui/layout";
import { MetricChart } from "./metric-chart";

interface TransportsProps {
  view: View;
  onOpen: (measurement: Measurement) => void;
}

/** Shown only for runs that asked for a transport. */
export function Transports({ view, onOpen }: TransportsProps) {
  const environments = view.environments.filter(({ id }) =>
    view.measurements.some((row) => row.environment === id && row.metric === ROUND_TRIP),
  );
  if (environments.length === 0) return null;
  return (
    <Section
      id="transport"
      title="Transport"
      description="A server builds and encodes the payload, and a client decodes and reads it. Both share one thread and one open connection without TLS, so this is the work on both sides, without a network's delay."
    >
      {environments.map((environment) => (
        <MetricChart key={environment.id} {...{ view, environment, onOpen }} metric={ROUND_TRIP} />
      ))}
    </Section>
  );
}
