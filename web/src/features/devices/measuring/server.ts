import { noAnswer, toApiError } from "@/api/problem";
import type { Schemas } from "@/api/types";

export type TestCase = Schemas["TestCase"];

const PATIENCE_MS = 60_000;

/** The API as a device link's holder sees it. No cookie is sent, even where there is one. */
export class Server {
  constructor(readonly token: string) {}

  /** Absolute, since a worker made from a blob has no address to start from. */
  url(path: string): string {
    return `${location.origin}/api/v1${path}`;
  }

  async json<T>(path: string): Promise<T> {
    return JSON.parse(await this.text(path));
  }

  async text(path: string): Promise<string> {
    return new TextDecoder().decode(await this.bytes(path));
  }

  async bytes(path: string, post?: { body: Uint8Array; type: string }): Promise<Uint8Array> {
    const stop = new AbortController();
    // Only for the answer to begin: a large download on a slow network may take much longer.
    const timeout = setTimeout(() => stop.abort(), PATIENCE_MS);
    let response: Response;
    let body: Uint8Array;
    try {
      response = await fetch(this.url(path), {
        method: post ? "POST" : "GET",
        headers: {
          authorization: `Bearer ${this.token}`,
          ...(post && { "content-type": post.type }),
        },
        body: post?.body as BodyInit | undefined,
        credentials: "omit",
        signal: stop.signal,
      });
      clearTimeout(timeout);
      body = new Uint8Array(await response.arrayBuffer());
    } catch {
      throw noAnswer();
    }
    if (response.ok) return body;
    throw toApiError(
      response.status,
      await new Response(body as BodyInit).json().catch(() => null),
    );
  }
}

/** The address of one of a case's test-data routes. */
export function casePath(
  runId: string,
  { format, payload, items }: TestCase,
  route: "message" | "messages",
  more: Record<string, string> = {},
): string {
  const query = new URLSearchParams({
    payload,
    ...(items !== null && { items: `${items}` }),
    ...more,
  });
  return `/runs/${runId}/test-data/${format}/${route}?${query}`;
}
