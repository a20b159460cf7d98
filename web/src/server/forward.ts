import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import type { ReadableStream as NodeReadableStream } from "node:stream/web";
import { apiAddress } from "./api-address";
import { disguised } from "./body-headers";

// These describe one connection, so they end at this server.
const HOP_BY_HOP = new Set([
  "connection",
  "expect",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);
const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

/**
 * Streams a request to the API and its reply back, byte for byte. `fetch` cannot do this: it
 * decompresses replies, replaces `Host` and gives up on slow answers.
 */
export function forward(request: Request): Promise<Response> {
  const api = apiAddress();
  const { pathname, search } = new URL(request.url);
  const send = api.protocol === "https:" ? httpsRequest : httpRequest;

  return new Promise((resolve) => {
    const upstream = send(api, {
      method: request.method,
      path: pathname + search,
      headers: requestHeaders(request),
      signal: request.signal,
      // A pooled connection can be closed by the API just as it is reused, failing the request.
      agent: false,
    });
    upstream.on("response", (reply) => resolve(toResponse(reply, request.method)));
    upstream.on("error", () => resolve(unreachable()));

    if (!request.body) {
      upstream.end();
      return;
    }
    const body = Readable.fromWeb(request.body as NodeReadableStream);
    body.on("error", (error) => upstream.destroy(error));
    // The API may refuse an upload early. Its sender only reads the refusal once it has finished.
    upstream.on("close", () => body.unpipe(upstream).resume());
    body.pipe(upstream);
  });
}

function requestHeaders(request: Request): Record<string, string> {
  const headers = Object.fromEntries(
    [...request.headers].filter(([name]) => !HOP_BY_HOP.has(name)),
  );
  // Otherwise Node asks the API to close, which cuts off an early refusal in mid-upload.
  headers.connection = "keep-alive";
  if (request.body && request.headers.has("transfer-encoding")) {
    headers["transfer-encoding"] = "chunked";
  }
  return headers;
}

function toResponse(reply: IncomingMessage, method: string): Response {
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(reply.headersDistinct)) {
    if (HOP_BY_HOP.has(name)) continue;
    for (const value of values) headers.append(disguised(name), value);
  }
  // Next compresses whatever does not forbid it.
  if (!headers.get("cache-control")?.includes("no-transform")) {
    headers.append("cache-control", "no-transform");
  }
  const status = reply.statusCode ?? 502;
  if (method === "HEAD" || STATUSES_WITHOUT_BODY.has(status)) {
    reply.resume();
    return new Response(null, { status, headers });
  }
  return new Response(Readable.toWeb(reply) as ReadableStream, { status, headers });
}

function unreachable(): Response {
  const problem = {
    type: "about:blank",
    status: 503,
    title: "The API does not answer",
    detail: "The web server cannot reach the API, which may be starting. Try again in a moment.",
  };
  return Response.json(problem, {
    status: problem.status,
    headers: { "content-type": "application/problem+json", "retry-after": "2" },
  });
}
