import { ApiError } from "@/api/problem";

const LONGEST_WAIT_MS = 15_000;

/** Tries until the server accepts or refuses. A lost connection, however long, is neither. */
export async function untilAnswered<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onWait: () => void,
): Promise<T> {
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ApiError) || (error.refused && error.status !== 429)) throw error;
    }
    onWait();
    await pause(wait);
  }
}

/** Ends early when the network comes back. */
function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timeout);
      removeEventListener("online", end);
      resolve();
    };
    const timeout = setTimeout(end, ms);
    addEventListener("online", end);
  });
}
