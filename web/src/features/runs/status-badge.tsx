import type { Run } from "@/api/types";
import { Badge, type Tone } from "@/ui/badge";

export const STATUSES: Record<Run["status"], { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "neutral" },
  running: { label: "Running", tone: "accent" },
  done: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

export function StatusBadge({ status }: { status: Run["status"] }) {
  return (
    <Badge data-status={status} tone={STATUSES[status].tone}>
      {STATUSES[status].label}
    </Badge>
  );
}
