import type { Type } from "protobufjs";
import type { Server } from "./server";
import type { Trial } from "./trials";

/** results.proto's Device. */
export interface Device {
  model: string;
  os: string;
  runtime: string;
  emulator: boolean;
  id: string;
  details: Record<string, string>;
}

/** `crypto.randomUUID` is missing over plain HTTP, but this is not. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("");
}

export async function loadPushType(proto: Uint8Array): Promise<Type> {
  const { parse } = await import("protobufjs");
  return parse(new TextDecoder().decode(proto)).root.lookupType("Push");
}

/** Everything measured so far. Calling the result again repeats the push, which is stored once. */
export function preparePush(
  { server, runId }: { server: Server; runId: string },
  type: Type,
  device: Device,
  trials: Trial[],
): () => Promise<unknown> {
  const about = ({ case: { payload, items, format }, codec }: Trial) => ({
    payload,
    items,
    format,
    codec: codec.id,
  });
  const results = trials.flatMap((trial) =>
    Object.entries(trial.samples).map(([metric, samples]) => ({
      ...about(trial),
      library: trial.codec.library,
      version: trial.codec.version,
      metric,
      unit: "ns",
      samples,
      sha256: trial.case.sha256,
      lossy: trial.lossy,
      httpVersion: metric.startsWith("request") ? trial.httpVersion : undefined,
    })),
  );
  const skipped = trials
    .filter((trial) => trial.failure)
    .map((trial) => ({ ...about(trial), reason: trial.failure }));
  const body = type.encode({ pushId: randomId(), device, results, skipped }).finish();
  const post = { body, type: "application/x-protobuf" };
  return () => server.bytes(`/runs/${runId}/device-results`, post);
}
