export const INK = "var(--color-ink)";
export const MUTED = "var(--color-muted)";
export const LINE = "var(--color-line)";
export const SURFACE = "var(--color-surface)";

export const AXIS = {
  tick: { fontSize: 11, fill: MUTED },
  tickLine: false,
  stroke: "var(--color-edge)",
};

/** An estimate: measuring each label in the browser would make filters slow. */
export function textWidth(text: string, fontSize: number): number {
  return text.length * fontSize * 0.55;
}

/** Drops a codec's runtime, which its chart names anyway, or else the middle. */
export function shorten(text: string, width: number, fontSize: number): string {
  const room = Math.max(6, Math.floor(width / textWidth("x", fontSize)));
  const letters = [...text];
  if (letters.length <= room) return text;
  const library = text.replace(/^[a-z]+\//, "");
  if (library.length <= room) return library;
  const head = Math.floor(room * 0.4);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - room).join("")}`;
}
