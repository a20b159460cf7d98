import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { read } from "@/api/source";
import type { Measurement } from "@/api/types";
import { SelfReported } from "@/features/run/environment-name";
import type { View } from "@/features/run/view";
import { findingText, intervalText, pointName, ratioText } from "@/features/run/wording";
import { formatLabel } from "@/lib/formats";
import { metricLabel, metricMeaning } from "@/lib/metrics";
import { amount, plural, times } from "@/lib/numbers";
import { CodeFiles } from "@/ui/code/files";
import { Dialog } from "@/ui/dialog";
import { Facts } from "@/ui/layout";
import { ErrorNotice, Loading, Notice } from "@/ui/states";

const IDENTITY = ["payload", "items", "environment", "metric"] as const;

interface TimedDialogProps {
  view: View;
  figure: Measurement;
  onClose: () => void;
}

/** What stands behind one figure: library, raw samples and the code that ran. */
export function TimedDialog({ view, figure, onClose }: TimedDialogProps) {
  const { codec, format, metric, unit } = figure;
  const timed = useQuery({
    queryKey: ["timed", view.source, codec, format],
    queryFn: () => read(view.source, "/timed", { query: { codec, format } }),
    gcTime: 0,
  });
  const row =
    timed.data?.measurements.find((each) => IDENTITY.every((key) => each[key] === figure[key])) ??
    figure;
  const environment = view.run.environments.find(({ id }) => id === row.environment);
  const ratio = view.ratioOf(row);
  const code = Object.entries(timed.data?.code ?? {}).filter(
    ([name]) => name.startsWith("partial.") === (metric === "decode_read_some"),
  );
  const facts: [string, ReactNode][] = [
    [row.estimator === "fit" ? "Mean, without drift" : "Median", amount(row.value, unit)],
    ["Interval", intervalText(row)],
    ["Against the baseline", ratio && times(ratio.relative)],
    ["Compared sample by sample", ratio && `${ratioText(ratio)}, ${findingText(ratio)}`],
    ["Raw samples", row.samples.map((sample) => amount(sample, unit)).join(", ")],
    ["Library", environment?.libraries[codec]],
    ["Payload", `${pointName(row.payload, row.items)}, as ${formatLabel(format)}`],
    [
      "Measured on",
      <span key="environment">
        {environment?.label} <SelfReported environment={environment} />
      </span>,
    ],
  ];

  return (
    <Dialog
      wide
      title={`What was timed: ${codec}`}
      description={`${metricLabel(metric)}. ${metricMeaning(metric)}, per message.`}
      onClose={onClose}
    >
      <Facts facts={facts.filter(([, value]) => value)} />
      {row.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {row.changes.length > 0 && (
        <Notice tone="warn" title="Where this library changes values">
          {row.changes
            .map(({ path, kind, count, example }) =>
              [`${path}: ${plural(count, "value")} ${kind}`, example && `such as ${example}`]
                .filter(Boolean)
                .join(", "),
            )
            .join("\n")}
        </Notice>
      )}
      <ErrorNotice error={timed.error} onRetry={timed.refetch} />
      {timed.isPending && <Loading label="Loading the code" />}
      {timed.data &&
        (code.length > 0 ? (
          <CodeFiles files={Object.fromEntries(code)} />
        ) : (
          <Notice>
            {view.run.visibility === "figures"
              ? "This link does not include the code that was timed."
              : "No code was reported with this figure."}
          </Notice>
        ))}
    </Dialog>
  );
}
