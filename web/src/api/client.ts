import createClient from "openapi-fetch";
import { noAnswer, toApiError } from "./problem";
import type { paths } from "./schema";

// The API wants this on requests that change something. Other sites cannot make a browser send it.
const CSRF_HEADERS = { "X-Requested-With": "payloadbench" };
const SIGN_IN = "/sign-in";

export const api = createClient<paths>({ headers: CSRF_HEADERS });
export type Api = typeof api;

api.use({
  onResponse({ response, schemaPath }) {
    const { pathname, search } = window.location;
    // A refused sign-in is a 401 too, and is shown by its form.
    if (response.status === 401 && schemaPath !== "/api/v1/session" && pathname !== SIGN_IN) {
      window.location.assign(signInPath(pathname + search));
    }
  },
});

export function signInPath(next: string): string {
  return `${SIGN_IN}?${new URLSearchParams({ next })}`;
}

type Reply<T> = { data?: T; error?: unknown; response: Response };

/** The reply's body, or an `ApiError` whose text can be shown as it is. */
export async function unwrap<T>(request: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await request.catch((cause) => {
    throw cause instanceof TypeError ? noAnswer() : cause;
  });
  if (!response.ok) throw toApiError(response.status, error);
  return data as T;
}
