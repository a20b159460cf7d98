import type { Environment } from "@/api/types";
import { updateUrl } from "@/lib/url-state";
import { Badge } from "@/ui/badge";
import { LabelledSelect } from "@/ui/field";
import type { View } from "./view";

export function SelfReported({ environment }: { environment?: Environment }) {
  if (environment?.kind !== "device") return null;
  return (
    <Badge tone="warn" title="A device sent these figures. No worker has checked them.">
      Self-reported
    </Badge>
  );
}

export function environmentOptions(environments: Environment[]) {
  return environments.map(({ id, kind, label }) => ({
    value: id,
    label: kind === "device" ? `${label} (self-reported)` : label,
  }));
}

/** Chooses the one environment that verdict, end-to-end view and scatter rest on. */
export function EnvironmentSelect({ view, className }: { view: View; className?: string }) {
  const { run, environment, choices } = view;
  if (run.environments.length < 2) return null;
  return (
    <LabelledSelect
      label="Measured on"
      className={className}
      value={choices.runtime ?? choices.environment ?? environment?.id ?? ""}
      options={environmentOptions(run.environments)}
      onChange={(id) => updateUrl(choices.runtime ? { runtime: id } : { environment: id })}
    />
  );
}
