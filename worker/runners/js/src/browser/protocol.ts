// What the device page asks of a Web Worker, after the pattern of protos/runner.proto. Each worker
// serves one codec, and answers one call at a time.

export type Operation =
  "DECODE_READ" | "DECODE" | "BUILD_ENCODE" | "ENCODE" | "COMPRESS" | "DECOMPRESS";

/** A format's codec, from the run's kit. */
export interface Code {
  library: string;
  program: string;
}

export interface Calls {
  /** Without code, the codec is the browser's own gzip. Returns the clock's step in ns. */
  hello(code: Code | null): number;
  load(caseId: number, messages: Uint8Array, values: Uint8Array): void;
  /** Fails if the codec leaves work undone. Returns whether it changes a value. */
  verify(caseId: number): Promise<boolean>;
  /** Returns ns for all the passes together. */
  time(caseId: number, operation: Operation, passes: number, discard: boolean): Promise<number>;
  /** From sending a request to having read every value of the reply. */
  request(caseId: number, url: string, token: string): Promise<{ ns: number; http: string }>;
}

export interface Call {
  name: keyof Calls;
  values: unknown[];
}

export type Answer = { result: unknown } | { error: string };
