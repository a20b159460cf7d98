export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { recordPeerAddresses } = await import("./server/peer-address");
    const { restoreBodyHeaders } = await import("./server/body-headers");
    recordPeerAddresses();
    restoreBodyHeaders();
  }
}
