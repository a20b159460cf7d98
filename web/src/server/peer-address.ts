import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";

/**
 * Makes the last entry of `X-Forwarded-For` the address that really connected. Next keeps
 * whatever a client sent there, and its handlers never see the socket.
 */
export function recordPeerAddresses(): void {
  subscribe("http.server.request.start", (message) => {
    const { headers, socket } = (message as { request: IncomingMessage }).request;
    const chain = [headers["x-forwarded-for"], socket.remoteAddress ?? "unknown"];
    headers["x-forwarded-for"] = chain.filter(Boolean).join(", ");
  });
}
