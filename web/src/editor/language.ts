/** PQL's colours in the editor. */

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { C_KEYWORDS } from "../code/tokens";

const HEADER_WORDS = /^(?:depends|on|before|after|expression)$/;
const DECLARATION_WORDS =
  /^(?:identifier|expression|type|parameter|symbol|statement|constant|list|flexible)$/;

interface State {
  /** A rule is `@header@ declarations @@ pattern`. */
  part: "header" | "declarations" | "pattern";
  inComment: boolean;
  metavariables: string[];
}

function token(stream: StringStream, state: State): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(state.part === "declarations" ? "@@" : "@")) {
    if (state.part === "pattern") state.metavariables = [];
    state.part = ({ pattern: "header", header: "declarations", declarations: "pattern" } as const)[
      state.part
    ];
    return "meta";
  }
  if (stream.match(/^"(?:[^"\\]|\\.)*"?|^\d\w*/)) return "string";
  if (stream.match(/^(?:<\+?\.\.\.|\.\.\.(?:\+?>)?|\\[(|)]|#\s*\w+)/)) return "keyword";
  if (stream.sol() && stream.match(/^[(|&)]/)) return "keyword";
  if (stream.match(/^\w+/)) return styleOfWord(stream, state);
  stream.next();
  return null;
}

function styleOfWord(stream: StringStream, state: State): string | null {
  const word = stream.current();
  if (state.part === "header") return HEADER_WORDS.test(word) ? "keyword" : "meta";
  if (C_KEYWORDS.has(word)) return "keyword";
  if (state.part === "declarations") {
    if (DECLARATION_WORDS.test(word)) return "keyword";
    if (stream.match(/^\s*(?:[,;\]]|[=!]~|!?=)/, false)) state.metavariables.push(word);
  } else if (word === "when" || word === "any") {
    return "keyword";
  }
  return state.metavariables.includes(word) ? "variableName" : null;
}

const language = StreamLanguage.define<State>({
  startState: () => ({ part: "pattern", inComment: false, metavariables: [] }),
  token,
  languageData: { commentTokens: { line: "//" } },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: tags.meta, color: "var(--code-call)", fontWeight: "600" },
  { tag: tags.variableName, color: "var(--code-constant)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: tags.comment, color: "var(--code-comment)" },
]);

export const pql = [language, syntaxHighlighting(colours)];
