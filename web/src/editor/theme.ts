/** The editor's look, from the UI's tokens, with marked lines tinted as in a diff. */

import { Decoration, EditorView } from "@codemirror/view";

const MARKS: Partial<Record<string, Decoration>> = {
  "-": Decoration.line({ class: "removed" }),
  "+": Decoration.line({ class: "added" }),
};

const markedLines = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  return Decoration.set(
    lines.flatMap((line) => MARKS[line.text.charAt(0)]?.range(line.from) ?? []),
  );
});

const colours = EditorView.theme({
  "&": { maxHeight: "55vh", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "21px" },
  ".cm-content, .cm-gutter": { minHeight: "240px" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "34px", paddingRight: "10px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--border-strong)" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--bad)",
    textDecorationSkipInk: "none",
  },
  ".removed": { background: "var(--bad-soft)" },
  ".added": { background: "var(--good-soft)" },
});

export const theme = [colours, markedLines];
