import { subscribe } from "node:diagnostics_channel";
import type { ServerResponse } from "node:http";

// Next drops these from a handler's reply, taking its body to have been decompressed by `fetch`.
// Ours is untouched, so they travel through Next under another name.
const BODY_HEADERS = ["content-encoding", "content-length"];
const DISGUISE = "x-body-";

export function disguised(name: string): string {
  return BODY_HEADERS.includes(name) ? DISGUISE + name : name;
}

export function restoreBodyHeaders(): void {
  subscribe("http.server.request.start", (message) => {
    const { response } = message as { response: ServerResponse };
    const setHeader = response.setHeader.bind(response);
    response.setHeader = (name, value) =>
      setHeader(name.startsWith(DISGUISE) ? name.slice(DISGUISE.length) : name, value);
  });
}
