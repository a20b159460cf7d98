import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { Card } from "@/ui/layout";
import { Message } from "@/ui/message";
import { ErrorNotice, Notice, ProgressBar } from "@/ui/states";

interface ProgressCardProps {
  progress: Schemas["Progress"];
  cancel?: { mutate: () => void; isPending: boolean; error: Error | null };
}

export function ProgressCard({ progress, cancel }: ProgressCardProps) {
  const { label, fraction, seconds_left: seconds, stage, stalled } = progress;
  const until = stage === "preparing" ? "until the sizes are in" : "left";
  return (
    <>
      <Card className="flex items-center gap-4 px-4 py-3">
        <div className="flex min-w-0 flex-1 flex-col gap-2 text-sm">
          <div className="flex justify-between gap-x-3 max-sm:flex-col">
            <span className="truncate font-medium">{label}</span>
            <span className="whitespace-nowrap text-muted tabular-nums">
              {Math.floor(fraction * 100)}%
              {seconds !== null && `, about ${timeLeft(seconds)} ${until}`}
            </span>
          </div>
          <ProgressBar label="Progress" fraction={fraction} />
        </div>
        {cancel && (
          <Button busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel
          </Button>
        )}
      </Card>
      {stalled && (
        <Notice tone="warn" title="Nothing is working on this">
          <Message text={stalled} />
        </Notice>
      )}
      <ErrorNotice error={cancel?.error ?? null} />
    </>
  );
}

function timeLeft(seconds: number): string {
  if (seconds >= 90) return `${Math.round(seconds / 60)} min`;
  return `${Math.max(1, Math.ceil(seconds / 5)) * 5} s`;
}
