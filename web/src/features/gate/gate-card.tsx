import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { api, unwrap } from "@/api/client";
import type { Run, Schemas } from "@/api/types";
import { Uncovered } from "@/features/compare/readers";
import { Badge, type Tone } from "@/ui/badge";
import { buttonClass } from "@/ui/button";
import { Card, Disclosure } from "@/ui/layout";
import { ErrorNotice } from "@/ui/states";

type Check = Schemas["Check"];

const STATUS: Record<Check["status"] | "pending", [Tone, string]> = {
  pass: ["good", "Passed"],
  fail: ["bad", "Failed"],
  error: ["warn", "Not checked"],
  warn: ["warn", "Warning"],
  skipped: ["neutral", "Skipped"],
  pending: ["accent", "Checking"],
};

function Status({ status }: { status: keyof typeof STATUS }) {
  const [tone, label] = STATUS[status];
  return <Badge tone={tone}>{label}</Badge>;
}

/** The answer that CI got for this run. */
export function GateCard({ run }: { run: Run }) {
  const { id, gated, version } = run;
  const { data: gate, error } = useQuery({
    queryKey: ["gate", id, version],
    queryFn: () => unwrap(api.GET("/api/v1/runs/{id}/gate", { params: { path: { id } } })),
    enabled: gated,
    placeholderData: (last) => last,
    refetchInterval: ({ state }) => state.data?.status === "pending" && 2_000,
  });
  if (!gate) return <ErrorNotice error={error} />;
  const passed = gate.checks.filter((check) => check.status === "pass");
  const others = [...gate.warnings, ...gate.checks.filter((check) => check.status !== "pass")];
  const breaks = gate.compatibility?.status === "breaks";
  const uncovered = gate.compatibility?.languages.flatMap((each) => each.uncovered) ?? [];
  return (
    <Card role="region" aria-label="Gate" className="wrap-anywhere flex flex-col gap-3 p-4 text-sm">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-72">
          <h2 className="flex items-center gap-2 font-semibold text-base">
            Gate <Status status={gate.status} />
            {breaks && <Badge tone="bad">Breaks readers</Badge>}
          </h2>
          {others.length === 0 && <p className="mt-1">{gate.summary}</p>}
          <p className="mt-1 text-muted">{gate.baseline_note}</p>
        </div>
        {gate.baseline && (
          <Link href={`/compare?run=${gate.baseline.id}&run=${id}`} className={buttonClass()}>
            Compare with the baseline
          </Link>
        )}
      </div>
      <Checks checks={others} />
      {gate.compatibility?.status === "compatible" && <p>{gate.compatibility.summary}</p>}
      <Uncovered types={uncovered} />
      {gate.unfilled.length > 0 && (
        <p>
          No sample fills these new fields, so their cost is not counted:{" "}
          <code>{gate.unfilled.join(", ")}</code>
        </p>
      )}
      {passed.length > 0 && (
        <Disclosure summary={`Checks that passed (${passed.length})`}>
          <Checks checks={passed} />
        </Disclosure>
      )}
    </Card>
  );
}

function Checks({ checks }: { checks: Check[] }) {
  if (checks.length === 0) return null;
  return (
    <ul className="flex flex-col gap-2">
      {checks.map(({ kind, status, subject, message }) => (
        <li key={`${kind} ${subject}`} className="flex items-start gap-2">
          <Status status={status} />
          <p className="min-w-0">
            {subject} {message}.
          </p>
        </li>
      ))}
    </ul>
  );
}
