import { memo } from "react";
import type { Measurement } from "@/api/types";
import { Adoption } from "@/features/adoption/adoption";
import { Breakdowns } from "@/features/breakdown/breakdowns";
import { PartialReads } from "@/features/breakdown/partial-reads";
import { Deliveries } from "@/features/delivery/deliveries";
import { EndToEnd } from "@/features/end-to-end/end-to-end";
import { Fidelity } from "@/features/figures/fidelity";
import { MeasurementTables } from "@/features/figures/measurement-table";
import { Method } from "@/features/figures/method";
import { SizeTable } from "@/features/figures/size-table";
import { Transports } from "@/features/figures/transports";
import { SchemaSection } from "@/features/schemas/schema-section";
import { Sweep } from "@/features/sweep/sweep";
import { Tuning } from "@/features/tuning/tuning";
import { Worth } from "@/features/verdict/worth";
import { Section } from "@/ui/layout";
import type { View } from "./view";

interface DetailsProps {
  view: View;
  onOpen: (measurement: Measurement) => void;
}

/** Everything below the first charts. */
export const Details = memo(function Details({ view, onOpen }: DetailsProps) {
  return (
    <>
      <PartialReads view={view} />
      <Deliveries view={view} />
      <Worth view={view} />
      <Sweep view={view} />
      <EndToEnd view={view} />
      <Transports view={view} onOpen={onOpen} />
      {view.run.visibility !== "figures" && <Breakdowns view={view} />}
      <Tuning view={view} />
      <Section
        id="figures"
        title="All figures"
        description={
          view.measurements.length > 0 && "Select a time or memory figure to see what was timed."
        }
      >
        <SizeTable view={view} />
        {view.environments.map((environment) => (
          <MeasurementTables key={environment.id} {...{ view, environment, onOpen }} />
        ))}
      </Section>
      <Fidelity view={view} />
      {view.run.schemas.length > 0 && <SchemaSection source={view.source} run={view.run} />}
      <Adoption view={view} />
      <Method view={view} />
    </>
  );
});
