import { useSearchParams } from "next/navigation";
import { oneOf } from "./one-of";

export type UrlChanges = Record<string, string | number | null>;

/** Changes the address's query without asking the server for the page again. Null removes. */
export function updateUrl(changes: UrlChanges): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  window.history.replaceState(null, "", url);
}

/** A choice that lives in the address. The first is the default, and is left out of it. */
export function useUrlChoice<T extends string>(
  name: string,
  choices: readonly [T, ...T[]],
): [T, (choice: T) => void] {
  const value = oneOf(useSearchParams().get(name), choices) ?? choices[0];
  return [value, (choice) => updateUrl({ [name]: choice === choices[0] ? null : choice })];
}
