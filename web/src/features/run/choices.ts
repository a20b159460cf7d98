import type { Schemas } from "@/api/types";
import { COMPRESSIONS_AND_NONE } from "@/lib/metrics";
import { oneOf } from "@/lib/one-of";

export type Compression = Schemas["Choice"]["compression"];
const COMPRESSIONS: Compression[] = [...COMPRESSIONS_AND_NONE, "snappy", "lz4"];

export const RANGES = {
  mbps: [0.001, 1e6],
  rtt: [0, 60_000],
  rate: [0.001, 1e9],
  daily: [1, 1e14],
  days: [0, 36_500],
  key: [0, 1024],
  "price-transfer": [0, 1e9],
  "price-storage": [0, 1e9],
  "price-cpu": [0, 1e9],
} as const;

/** What the reader has selected on a run's page. All of it lives in the address. */
export type Choices = ReturnType<typeof readChoices>;

export function readChoices(params: Pick<URLSearchParams, "get">) {
  const text = (name: string) => params.get(name) || undefined;
  const within = (name: string, [least, most]: readonly [number, number]) => {
    const value = Number(text(name));
    return value >= least && value <= most ? value : undefined;
  };
  const number = (name: keyof typeof RANGES) => within(name, RANGES[name]);
  const whole = (value?: number) => (Number.isInteger(value) ? value : undefined);
  return {
    payload: text("payload"),
    items: whole(within("items", [0, 2 ** 31])),
    /** The one environment to show. */
    runtime: text("runtime"),
    /** The environment that the verdict rests on while all are shown. */
    environment: text("environment"),
    formats: text("formats")?.split(","),
    travel: oneOf(text("travel"), ["http", "mobile", "kafka", "websocket", "cache"]),
    delivery: oneOf(text("delivery"), ["single", "dictionary", "stream", "kafka"]),
    batch: whole(within("batch", [1, 2 ** 31])),
    key: whole(number("key")),
    registry: text("registry") === "yes" || undefined,
    /** Left out, the verdict may advise one. */
    compression: oneOf(text("compression"), COMPRESSIONS),
    baselineCompression: oneOf(text("today"), COMPRESSIONS),
    time: text("time"),
    memory: text("memory"),
    relative: text("figures") === "relative",
    priority: oneOf(text("priority"), ["time", "memory", "end_to_end"]) ?? ("bytes" as const),
    baseline: text("baseline"),
    target: oneOf(text("target"), ["mobile"]) ?? ("server" as const),
    network: oneOf(text("network"), ["slow-3g", "3g", "4g", "broadband", "datacenter"]),
    mbps: number("mbps"),
    rtt: number("rtt"),
    calls: text("calls"),
    rate: number("rate"),
    daily: number("daily"),
    days: number("days"),
    prices: {
      price_transfer: number("price-transfer"),
      price_storage: number("price-storage"),
      price_cpu: number("price-cpu"),
    },
    /** The two choices that a sweep draws together. */
    pair: [text("first"), text("second")],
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
    baseline_compression: choices.baselineCompression,
    formats: choices.formats?.join(),
    travel: choices.travel,
    delivery: choices.delivery,
    batch: choices.batch,
    key_bytes: choices.key,
    registry: choices.registry,
    compression: choices.compression,
    metric: choices.priority === "memory" ? choices.memory : choices.time,
    target: choices.target,
    network: choices.network,
    bandwidth_mbps: choices.mbps,
    round_trip_ms: choices.rtt,
    calls: choices.calls,
    messages_per_second: choices.rate,
    messages_per_day: choices.daily,
    retention_days: choices.days,
    ...choices.prices,
  };
}
