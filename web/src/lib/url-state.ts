import { usePathname, useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import { oneOf } from "./one-of";

export type UrlChanges = Record<string, string | string[] | number | null>;

// Addresses that were asked for and are not rendered yet. As Next renders an earlier one, it puts
// that one back in the address bar, so a quick next change must build on the last of these.
let requested: string[] = [];

/** Changes the address's query without asking the server for the page again. Null removes. */
export function updateUrl(changes: UrlChanges): void {
  const url = new URL(requested.at(-1) ?? window.location.href, window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") url.searchParams.delete(name);
    else if (Array.isArray(value)) {
      url.searchParams.delete(name);
      for (const each of value) url.searchParams.append(name, each);
    } else url.searchParams.set(name, String(value));
  }
  requested.push(`${url.pathname}?${url.searchParams}`);
  window.history.replaceState(null, "", url);
}

/** Tells `updateUrl` when the page has caught up with it, or has gone elsewhere. Mounted once. */
export function UrlWatcher(): null {
  const rendered = `${usePathname()}?${useSearchParams()}`;
  useEffect(() => {
    if (rendered === requested.at(-1) || !requested.includes(rendered)) requested = [];
  }, [rendered]);
  return null;
}

/** Text that lives in the address. It follows a keystroke at once, and a navigation too. */
export function useUrlText(name: string): [string, (text: string) => void] {
  const params = useSearchParams();
  const rendered = `${usePathname()}?${params}`;
  const [text, setText] = useState(params.get(name) ?? "");
  useEffect(() => {
    const latest = (requested.includes(rendered) && requested.at(-1)) || rendered;
    const wanted = new URL(latest, window.location.href).searchParams.get(name) ?? "";
    setText((typed) => (typed.trim() === wanted ? typed : wanted));
  }, [rendered, name]);
  return [
    text,
    (typed) => {
      setText(typed);
      updateUrl({ [name]: typed.trim() });
    },
  ];
}

/** A choice that lives in the address. The first is the default, and is left out of it. */
export function useUrlChoice<T extends string>(
  name: string,
  choices: readonly [T, ...T[]],
): [T, (choice: T) => void] {
  const value = oneOf(useSearchParams().get(name), choices) ?? choices[0];
  return [value, (choice) => updateUrl({ [name]: choice === choices[0] ? null : choice })];
}
