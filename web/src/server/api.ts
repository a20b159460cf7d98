import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import createClient from "openapi-fetch";
import { type Api, signInPath } from "@/api/client";
import { ApiError } from "@/api/problem";
import type { paths } from "@/api/schema";
import { apiAddress } from "./api-address";
import { forward } from "./forward";

const WHO_ASKS = /^(host|cookie|authorization|forwarded|x-forwarded-.*|x-real-ip)$/;

/** A client that asks as the visitor, so a rendered page holds nothing that they may not read. */
export async function visitorApi(): Promise<Api> {
  const sent = [...(await headers())].filter(([name]) => WHO_ASKS.test(name));
  return createClient<paths>({
    baseUrl: apiAddress().origin,
    headers: Object.fromEntries(sent),
    fetch: forward,
  });
}

/**
 * Data for the page at `address`. Any failure but 401 and 404 gives undefined: the browser then
 * asks again, and shows the cause if it lasts.
 */
export async function forPage<T>(address: string, request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 401) redirect(signInPath(address));
    if (error.status === 404) notFound();
    return undefined;
  }
}

export interface PageProps<Params = object> {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function queryOf({ searchParams }: PageProps): Promise<string> {
  const pairs = Object.entries(await searchParams).flatMap(([name, values = []]) =>
    [values].flat().map((value) => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}
