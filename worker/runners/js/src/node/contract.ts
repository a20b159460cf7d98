// The messages of runner.proto, over stdin and stdout.
import { readSync, writeSync } from "node:fs";
import { Root } from "protobufjs/light";
import descriptor from "../../../../../protos/runner.proto";

export interface CaseFiles {
  id: number;
  program: string;
  messages: string;
  values: string;
}

export interface Time {
  caseId: number;
  operation: number;
  passes: number;
  discardFirst: boolean;
}

export type Request =
  | { kind: "hello"; hello: { codec: string } }
  | { kind: "firstDecode"; firstDecode: CaseFiles }
  | { kind: "load"; load: CaseFiles }
  | { kind: "verify"; verify: { caseId: number } }
  | { kind: "time"; time: Time }
  | { kind: "measureMemory"; measureMemory: { caseId: number } };

export interface Evidence {
  encoded: Uint8Array[];
  decompressed?: Uint8Array[];
  doubles?: number[];
  /** As digits, which protobufjs writes without rounding. */
  integers?: string[];
  strings?: string[];
  blobs?: Uint8Array[];
}

export interface Timing {
  ns: number;
  wallNs: number;
}

export interface Memory {
  retained?: number;
  allocated?: number;
}

export interface Reply {
  error?: string;
  greeting?: { cpuClock: boolean; clockStepNs: number };
  evidence?: Evidence;
  timing?: Timing;
  memory?: Memory;
}

const root = Root.fromJSON(descriptor);
const RequestType = root.lookupType("Request");
const ReplyType = root.lookupType("Reply");

export const OPERATION_NAMES = root.lookupEnum("Operation").valuesById;

/** Null once stdin is closed. */
export function receive(): Request | null {
  const length = readExactly(4);
  const body = length && readExactly(length.readUInt32LE());
  return body && (RequestType.decode(body) as unknown as Request);
}

export function send(reply: Reply): void {
  const body = ReplyType.encode(reply).finish();
  const frame = Buffer.allocUnsafe(4 + body.length);
  frame.writeUInt32LE(body.length);
  frame.set(body, 4);
  for (let at = 0; at < frame.length; ) at += writeSync(1, frame, at);
}

function readExactly(length: number): Buffer | null {
  const buffer = Buffer.allocUnsafe(length);
  for (let at = 0; at < length; ) {
    const count = readSync(0, buffer, at, length - at, null);
    if (count === 0) return null;
    at += count;
  }
  return buffer;
}
