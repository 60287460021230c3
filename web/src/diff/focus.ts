/** The part of a commit that a link points at. */

import type { DiffHunk } from "../api/types";
import type { Params } from "../lib/url";
import type { Line } from "./lines";

export interface Focus {
  /** Shown before the commit's other files. */
  files: string[];
  /** Changed lines with one of these identifiers are marked. */
  words: string[];
  /** A line of the first file: `L12` on the old side, `R12` on the new. */
  line?: string;
}

/** Keeps the address short when a tree-wide commit matches in hundreds of files. */
const MOST_FILES = 8;

export function focusParams({ files, words, line }: Focus): Params {
  return { file: files.slice(0, MOST_FILES), find: words, line };
}

export function focusOf(params: URLSearchParams): Focus {
  const files = [...new Set(params.getAll("file"))].slice(0, MOST_FILES);
  return { files, words: params.getAll("find"), line: params.get("line") ?? undefined };
}

export function firstChange(hunk: DiffHunk | undefined): string | undefined {
  const offset = hunk?.lines.findIndex((line) => line.kind !== "context") ?? -1;
  if (!hunk || offset < 0) return undefined;
  const removed = hunk.lines[offset]?.kind === "removed";
  return removed ? `L${hunk.old_start + offset}` : `R${hunk.new_start + offset}`;
}

export function isNamed(line: Line, name: string | undefined): boolean {
  return name === `L${line.oldNumber ?? "-"}` || name === `R${line.newNumber ?? "-"}`;
}

export function changesAny(line: Line, words: string[]): boolean {
  return line.kind !== "context" && line.tokens.some((token) => words.includes(token.text));
}
