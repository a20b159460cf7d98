/** Compared runs often share a name, so the page calls them A, B, C. */
export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}
