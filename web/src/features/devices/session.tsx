import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { plural } from "@/lib/numbers";
import { Button } from "@/ui/button";
import { Card } from "@/ui/layout";
import { ErrorNotice, Notice, ProgressBar } from "@/ui/states";
import { type Job, measure, type Status } from "./measuring/measure";
import { ResultTables } from "./result-tables";
import { type Offer, SetupForm } from "./setup-form";

/** From the form, through measuring, to the results. */
export function Session({ offer }: { offer: Offer }) {
  const [latest, setStatus] = useState<Status>();
  const stop = useRef(new AbortController());
  useEffect(() => () => stop.current.abort(), []);

  const measuring = useMutation({
    async mutationFn(job: Job) {
      stop.current = new AbortController();
      // Only a secure page may keep the screen on.
      const awake = await navigator.wakeLock?.request().catch(() => undefined);
      await measure(job, stop.current.signal, setStatus).finally(() => awake?.release());
    },
  });
  const status = measuring.isIdle ? undefined : latest;
  const restart = () => {
    stop.current.abort();
    measuring.reset();
  };

  // The form stays mounted, so that measuring again finds it as it was.
  return (
    <>
      <div hidden={!measuring.isIdle}>
        <SetupForm offer={offer} onStart={measuring.mutate} />
      </div>
      {measuring.isPending && (
        <Card className="flex flex-col gap-3 p-4">
          <div className="flex min-h-10 items-center justify-between gap-3">
            <p className="wrap-anywhere min-w-0 text-sm">{status?.activity}</p>
            <Button onClick={restart}>Stop</Button>
          </div>
          <ProgressBar label="Measuring" fraction={status?.fraction ?? 0} />
        </Card>
      )}
      <div role="status" className="empty:hidden">
        {measuring.isSuccess && (
          <Notice
            tone="good"
            title="The results are on the run’s page"
            action={<Button onClick={restart}>Measure again</Button>}
          >
            You can close this one.
          </Notice>
        )}
      </div>
      <ErrorNotice error={measuring.error} onRetry={restart} />
      {Boolean(status?.discarded) && (
        <Notice tone="warn">
          Discarded {plural(status?.discarded ?? 0, "round")} during which this page was hidden.
          Browsers slow hidden pages down.
        </Notice>
      )}
      {status?.requestFailure && (
        <Notice tone="warn" title="A request failed, so its round has no request times">
          {status.requestFailure}
        </Notice>
      )}
      {status && <ResultTables trials={status.trials} />}
    </>
  );
}
