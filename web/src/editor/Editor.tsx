import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import type { QueryFault } from "../api/types";
import { pql } from "./language";
import { theme } from "./theme";

interface Props {
  value: string;
  fault: QueryFault | null;
  onChange: (text: string) => void;
  onRun: () => void;
}

/** The PQL editor. */
export function Editor({ value, fault, onChange, onRun }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(() => {
    onRun();
    return true;
  });

  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts its style sheet. Elsewhere it adds a <style> element,
    // which the content security policy refuses.
    const root =
      host.current.shadowRoot ?? host.current.attachShadow({ mode: "open", delegatesFocus: true });
    const editor = new EditorView({
      parent: root,
      root,
      extensions: [
        keymap.of([{ key: "Mod-Enter", run: () => run() }, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        bracketMatching(),
        placeholder("Write a query, or start from an example."),
        pql,
        theme,
        EditorView.contentAttributes.of({ "aria-label": "PQL query" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) changed(update.state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== value) {
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
    }
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    editor?.dispatch(setDiagnostics(editor.state, fault ? [place(fault, editor.state.doc)] : []));
  }, [fault]);

  return <div ref={host} data-main-field />;
}

/** Underlines the word or mark where the fault is. */
function place(fault: QueryFault, doc: Text): Diagnostic {
  const line = doc.line(Math.min(Math.max(fault.line, 1), doc.lines));
  const from = Math.min(line.from + Math.max(fault.column - 1, 0), line.to);
  const length = /^(?:\w+|.)/.exec(line.text.slice(from - line.from))?.[0].length ?? 0;
  return { from, to: from + length, severity: "error", message: fault.message };
}
