import { useSearchParams } from "next/navigation";
import { readChoices } from "@/features/run/choices";
import { type UrlChanges, updateUrl } from "@/lib/url-state";
import { LabelledSelect } from "@/ui/field";

const TRAVELS = [
  { value: "", label: "Not said" },
  { value: "http", label: "HTTP API" },
  { value: "mobile", label: "Mobile app" },
  { value: "kafka", label: "Kafka or a queue" },
  { value: "websocket", label: "WebSocket" },
  { value: "cache", label: "Cache or storage" },
];

/** A new answer sets afresh all that follows from it. */
export function travelChanges(travel: string): UrlChanges {
  const following = ["delivery", "batch", "compression", "network", "mbps", "rtt"];
  return { travel, ...Object.fromEntries(following.map((name) => [name, null])) };
}

export function TravelSelect({ className }: { className?: string }) {
  return (
    <LabelledSelect
      label="How does this travel?"
      className={className}
      value={readChoices(useSearchParams()).travel ?? ""}
      options={TRAVELS}
      onChange={(travel) => updateUrl(travelChanges(travel))}
    />
  );
}
