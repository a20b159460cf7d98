import type { Problem } from "@/api/problem";
import type { InputFile, Pasted } from "./inputs";
import type { Settings } from "./settings";

export interface Draft {
  files: InputFile[];
  pasted?: Pasted;
  settings: Settings;
  roots: string[];
  problem?: Problem;
}

// Only in memory: samples may be private, and signing out loads the page afresh.
let kept: { from: string | null; draft: Draft; started: boolean } | undefined;
let cameBack = false;

if (typeof window !== "undefined") {
  window.addEventListener("popstate", () => {
    cameBack = window.location.pathname === "/";
  });
}

/** `from` is the run that the form was filled from, if any. */
export function keepDraft(from: string | null, draft: Draft, started: boolean): void {
  kept = { from, draft, started };
  cameBack = false;
}

/** The form as it was left. Once its run has started, only Back leads to it again. */
export function keptDraft(from: string | null): Draft | undefined {
  return kept?.from === from && (cameBack || !kept.started) ? kept.draft : undefined;
}
