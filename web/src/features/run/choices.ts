import { COMPRESSIONS } from "@/lib/metrics";
import { oneOf } from "@/lib/one-of";

export const NETWORK_RANGES = {
  mbps: [0.001, 1e6],
  rtt: [0, 60_000],
  rate: [0.001, 1e9],
} as const;

/** What the reader has selected on a run's page. All of it lives in the address. */
export type Choices = ReturnType<typeof readChoices>;

export function readChoices(params: Pick<URLSearchParams, "get">) {
  const text = (name: string) => params.get(name) || undefined;
  const number = (name: string, [least, most]: readonly [number, number]) => {
    const value = Number(text(name));
    return value >= least && value <= most ? value : undefined;
  };
  const items = number("items", [0, 2 ** 31]);
  return {
    payload: text("payload"),
    items: Number.isInteger(items) ? items : undefined,
    /** The one environment to show. */
    runtime: text("runtime"),
    /** The environment that the verdict rests on while all are shown. */
    environment: text("environment"),
    formats: text("formats")?.split(","),
    compression: oneOf(text("compression"), COMPRESSIONS) ?? ("none" as const),
    time: text("time"),
    memory: text("memory"),
    relative: text("figures") === "relative",
    priority: oneOf(text("priority"), ["time", "memory", "end_to_end"]) ?? ("bytes" as const),
    baseline: text("baseline"),
    target: oneOf(text("target"), ["mobile"]) ?? ("server" as const),
    network: oneOf(text("network"), ["slow-3g", "3g", "4g", "broadband", "datacenter"]),
    mbps: number("mbps", NETWORK_RANGES.mbps),
    rtt: number("rtt", NETWORK_RANGES.rtt),
    rate: number("rate", NETWORK_RANGES.rate),
    withoutRoundTrip: text("round-trip") === "hidden",
    scale: oneOf(text("scale"), ["linear"]) ?? ("log" as const),
  };
}

/** The choices that the API's analysis depends on. */
export function questionOf(choices: Choices) {
  return {
    payload: choices.payload,
    items: choices.items,
    environment: choices.runtime ?? choices.environment,
    priority: choices.priority,
    baseline: choices.baseline,
    compression: choices.compression,
    metric: choices.priority === "memory" ? choices.memory : choices.time,
    target: choices.target,
    network: choices.network,
    bandwidth_mbps: choices.mbps,
    round_trip_ms: choices.rtt,
    messages_per_second: choices.rate,
  };
}
