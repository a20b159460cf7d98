import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import clsx from "clsx";
import { useEffect, useEffectEvent, useRef } from "react";
import { languageOf } from "./languages";
import { theme } from "./theme";

interface EditorProps {
  label: string;
  /** Its extension chooses the highlighting. */
  fileName: string;
  value: string;
  /** Read-only when left out. */
  onChange?: (value: string) => void;
  hint?: string;
  problem?: { detail: string; line?: number | null; column?: number | null };
  className?: string;
}

export default function Editor(props: EditorProps) {
  const { label, fileName, value, onChange, hint = "", problem, className } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const readOnly = !onChange;
  const latestValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => text !== value && onChange?.(text));

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: latestValue(),
      extensions: [
        lineNumbers(),
        theme,
        languageOf(fileName),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorState.readOnly.of(readOnly),
        readOnly ? [] : [lintGutter(), history(), indentOnInput(), placeholder(hint)],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) report(update.state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, fileName, readOnly, hint]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.toText(value).eq(editor.state.doc)) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: value } });
  }, [value]);

  useEffect(() => {
    if (view.current) showProblem(view.current, problem);
  }, [problem]);

  return <div ref={parent} className={clsx("overflow-hidden", className)} />;
}

function showProblem(editor: EditorView, problem: EditorProps["problem"]): void {
  const { state } = editor;
  if (!problem?.line) {
    editor.dispatch(setDiagnostics(state, []));
    return;
  }
  const line = state.doc.line(Math.min(problem.line, state.doc.lines));
  const from = Math.min(line.from + Math.max(0, (problem.column ?? 1) - 1), line.to);
  editor.dispatch(
    setDiagnostics(state, [{ from, to: line.to, severity: "error", message: problem.detail }]),
    { selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "nearest" }) },
  );
}
