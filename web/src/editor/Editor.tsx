import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation, type Text, type Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import type { QueryFault } from "../api/types";
import { inPageTerms, splitAtCode } from "../lib/wording";
import { pql } from "./language";
import { theme } from "./theme";

const fromOutside = Annotation.define<true>();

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
  /** Texts that were typed and have not yet come back as `value`, oldest first. */
  const unechoed = useRef<string[]>([]);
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
          if (!update.docChanged || update.transactions.some(isFromOutside)) return;
          const text = update.state.doc.toString();
          unechoed.current.push(text);
          changed(text);
        }),
        EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    // In a slow browser more has been typed by the time that a text comes back.
    const echoed = unechoed.current.indexOf(value);
    unechoed.current = echoed < 0 ? [] : unechoed.current.slice(echoed + 1);
    const doc = view.current?.state.doc;
    if (echoed >= 0 || !doc || doc.toString() === value) return;
    const changes = { from: 0, to: doc.length, insert: value };
    view.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    editor?.dispatch(setDiagnostics(editor.state, fault ? [place(fault, editor.state.doc)] : []));
  }, [fault]);

  return <div ref={host} data-main-field />;
}

function isFromOutside(transaction: Transaction): boolean {
  return transaction.annotation(fromOutside) ?? false;
}

/** Left to itself, Chromium gives the new text a style attribute, which the CSP refuses. */
function typeOverSelection(event: InputEvent, editor: EditorView): boolean {
  const { state } = editor;
  if (event.inputType !== "insertText" || !event.data || state.selection.main.empty) return false;
  editor.dispatch(state.replaceSelection(event.data), { userEvent: "input.type" });
  return true;
}

/** Underlines the word or mark where the fault is. */
function place(fault: QueryFault, doc: Text): Diagnostic {
  const line = doc.line(Math.min(Math.max(fault.line, 1), doc.lines));
  const from = Math.min(line.from + Math.max(fault.column - 1, 0), line.to);
  const length = /^(?:\w+|.)/.exec(line.text.slice(from - line.from))?.[0].length ?? 0;
  return {
    from,
    to: from + length,
    severity: "error",
    message: splitAtCode(inPageTerms(fault.message)).join(""),
  };
}
