import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--color-accent)" },
  { tag: [tags.typeName, tags.number, tags.atom, tags.bool], color: "var(--color-warn)" },
  { tag: tags.string, color: "var(--color-good)" },
  { tag: tags.comment, color: "var(--color-muted)", fontStyle: "italic" },
]);

const layout = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "12.5px" },
  "&.cm-focused": { outline: "2px solid var(--color-accent)", outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", fontVariantLigatures: "none", lineHeight: 1.6 },
  ".cm-content": { caretColor: "var(--color-ink)", padding: "8px 0" },
  ".cm-gutters": {
    background: "var(--color-surface)",
    color: "var(--color-muted)",
    border: "none",
  },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 6px 0 14px" },
  // CodeMirror measures its lines only once they are on screen.
  ".cm-lineNumbers .cm-gutterElement + .cm-gutterElement": { minHeight: "20px" },
  ".cm-placeholder": { color: "var(--color-muted)" },
  ".cm-lintRange-error": { backgroundColor: "var(--color-bad-soft)" },
  ".cm-tooltip": { background: "var(--color-surface)", border: "1px solid var(--color-edge)" },
});

export const theme = [layout, syntaxHighlighting(colors)];
