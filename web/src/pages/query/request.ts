/** A query and its options, as the address holds them and as the server takes them. */

import type { QueryRequest } from "../../api/types";
import { choiceOf, countOf } from "../../lib/url";

export const RANKS = {
  example: "Best example",
  lines: "Share of lines",
  hunks: "Share of hunks",
};
export const FIRST_LIMIT = 20;
export const LAST_LIMIT = 500;

/** What the form edits. The keys are the address's parameters. */
export type Draft = Record<"q" | "range" | "paths" | "exclude", string>;

export function draftOf(params: URLSearchParams): Draft {
  const text = (name: keyof Draft) => params.get(name) ?? "";
  return { q: text("q"), range: text("range"), paths: text("paths"), exclude: text("exclude") };
}

export function requestOf(params: URLSearchParams): Required<QueryRequest> {
  const { q, range, paths, exclude } = draftOf(params);
  return {
    query: q,
    range: range.trim(),
    paths: pathspecs(paths),
    exclude: pathspecs(exclude),
    rank: choiceOf(params.get("rank"), RANKS),
    limit: countOf(params.get("limit"), FIRST_LIMIT, LAST_LIMIT),
  };
}

/** Spaces and commas part pathspecs, except in quotes, in `:(magic,words)` and in `[classes]`. */
export function pathspecs(text: string): string[] {
  const terms = text.match(/(?:"[^"]*"?|:\([^)\s]*\)|\[[^\]\s]*\]|[^\s",])+/g) ?? [];
  return terms.map((term) => term.replaceAll('"', ""));
}
