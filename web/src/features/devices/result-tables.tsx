import { metricLabel } from "@/lib/metrics";
import { duration } from "@/lib/numbers";
import { Badge, FormatName } from "@/ui/badge";
import { Card, CardHeader } from "@/ui/layout";
import { Notice } from "@/ui/states";
import { NotAvailable, RowHeader, Table, Td, Th } from "@/ui/table";
import type { Trial } from "./measuring/trials";
import { pointName } from "./setup-form";

// Two tables, since a phone has room for two figures in a row.
const CODING = ["decode_read", "build_encode"];
const REQUESTS = ["request_to_model", "request_to_model_gzip"];

function median(samples: number[] = []): number | undefined {
  const sorted = [...samples].sort((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

const speed = (trial: Trial) => median(trial.samples.decode_read) ?? Number.MAX_VALUE;

/** The headline figures, for whoever holds the device. The run's page has the rest. */
export function ResultTables({ trials }: { trials: Trial[] }) {
  const shown = trials.filter((trial) => trial.codec.code);
  const failures = new Set(trials.flatMap((trial) => trial.failure ?? []));
  return (
    <>
      {[...new Set(shown.map((trial) => pointName(trial.case)))].map((point) => {
        const rows = shown
          .filter((trial) => pointName(trial.case) === point)
          .sort((a, b) => speed(a) - speed(b));
        return (
          <Card key={point}>
            <CardHeader
              title={point}
              description="Median time for one message. A browser cannot measure memory."
            />
            <Times label={`Times for ${point}`} metrics={CODING} trials={rows} />
            {rows.some((trial) => trial.samples.request_to_model?.length) && (
              <div className="border-t pt-2">
                <Times label={`Requests for ${point}`} metrics={REQUESTS} trials={rows} />
              </div>
            )}
          </Card>
        );
      })}
      {failures.size > 0 && (
        <Notice tone="warn" title="Not everything could be measured">
          {[...failures].join("\n")}
        </Notice>
      )}
    </>
  );
}

function Times({ label, metrics, trials }: { label: string; metrics: string[]; trials: Trial[] }) {
  return (
    <Table label={label}>
      <thead>
        <tr>
          <Th>Codec</Th>
          {metrics.map((metric) => (
            <Th key={metric} numeric className="whitespace-normal! w-[28%]">
              {metricLabel(metric)}
            </Th>
          ))}
        </tr>
      </thead>
      <tbody>
        {trials.map((trial) => (
          <Row key={trial.id} metrics={metrics} trial={trial} />
        ))}
      </tbody>
    </Table>
  );
}

function Row({ metrics, trial }: { metrics: string[]; trial: Trial }) {
  return (
    <tr>
      <RowHeader>
        <FormatName format={trial.case.format}>
          {trial.codec.id.replace("browser/", "")}
          {(trial.lossy || trial.case.fidelity === "lossy") && <Badge tone="warn">Lossy</Badge>}
        </FormatName>
      </RowHeader>
      {metrics.map((metric) => {
        const ns = median(trial.samples[metric]);
        return (
          <Td key={metric} numeric>
            {ns === undefined ? <NotAvailable /> : duration(ns)}
          </Td>
        );
      })}
    </tr>
  );
}
