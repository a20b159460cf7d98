/** Where each run has one payload, whatever they call it. */
export const ONLY_PAYLOAD = "The payload";

/** Compared runs often share a name, so the page calls them A, B, C. */
export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}
