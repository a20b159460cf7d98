export interface Problem {
  title: string;
  detail: string;
  file?: string | null;
  line?: number | null;
  column?: number | null;
  /** The types to choose from, when the root was unclear. */
  roots?: string[];
}

/** A request that failed. `status` is 0 when no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.detail);
  }

  /** Asking again would get the same answer. */
  get refused(): boolean {
    return this.status >= 400 && this.status < 500;
  }
}

export function toApiError(status: number, body: unknown): ApiError {
  if (body && typeof body === "object" && "title" in body && "detail" in body) {
    return new ApiError(status, body as Problem);
  }
  return new ApiError(status, {
    title: "The request failed",
    detail: `The server answered with status ${status}.`,
  });
}

export function noAnswer(): ApiError {
  return new ApiError(0, {
    title: "No connection",
    detail: "The server cannot be reached. Check that Payloadbench is still running.",
  });
}

export function problemOf(error: Error): Problem {
  if (error instanceof ApiError) return error.problem;
  return { title: "Something went wrong", detail: error.message };
}
