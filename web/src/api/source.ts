import { createQuerySerializer } from "openapi-fetch";
import { type Api, api, unwrap } from "./client";
import type { paths } from "./schema";

/**
 * What a page reads from: a run, the runs of a comparison, or a share link to either. The API
 * serves the same routes under each, so one page shows them to members and to a link's holder.
 */
export type Source = { id: string } | { runs: string[] } | { token: string };

type Shared = "/api/v1/shared/{token}";
type Suffix = { [P in keyof paths]: P extends `${Shared}${infer S}` ? S : never }[keyof paths];
type Route<S extends Suffix> = paths[`${Shared}${S}`]["get"];
type Query<S extends Suffix> = Route<S> extends { parameters: { query?: infer Q } } ? Q : never;
type Body<S extends Suffix> =
  Route<S> extends { responses: { 200: { content: { "application/json": infer B } } } } ? B : never;

export function isShared(source: Source): source is { token: string } {
  return "token" in source;
}

/** The address of a route, for a download link. A comparison's suffixes start "/comparisons". */
export function sourceUrl(source: Source, suffix: string, query: object = {}): string {
  const search = createQuerySerializer()(
    "runs" in source ? { ...query, run: source.runs } : { ...query },
  );
  return `/api/v1${prefixOf(source)}${suffix}${search && `?${search}`}`;
}

function prefixOf(source: Source): string {
  if ("runs" in source) return "";
  if (isShared(source)) return `/shared/${encodeURIComponent(source.token)}`;
  return `/runs/${encodeURIComponent(source.id)}`;
}

interface ReadOptions<S extends Suffix> {
  query?: Query<S>;
  path?: Record<string, string>;
  signal?: AbortSignal;
  client?: Api;
}

export function read<S extends Suffix>(
  source: Source,
  suffix: S,
  { query, path, signal, client = api }: ReadOptions<S> = {},
): Promise<Body<S>> {
  const url = sourceUrl(source, suffix, query ?? {});
  return unwrap(client.GET(url as never, { params: { path }, signal } as never));
}
