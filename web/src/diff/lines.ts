/** Prepares a hunk for display: numbers, colours, changed words, and rows side by side. */

import { diffArrays } from "diff";
import type { DiffHunk } from "../api/types";
import { cTokens, plainTokens, type Token } from "../code/tokens";

type LineKind = DiffHunk["lines"][number]["kind"];

export interface Line {
  kind: LineKind;
  oldNumber: number | null;
  newNumber: number | null;
  tokens: Token[];
  changed?: Set<number>;
}

export interface Row {
  left?: Line;
  right?: Line;
}

/** Lines that differ by more tokens than this are not versions of each other. */
const MOST_CHANGED_TOKENS = 40;

export function linesOf(hunk: DiffHunk, isC: boolean): Line[] {
  // Each side is coloured alone: a comment that opens on one must not swallow the other.
  const tokensWithout = (other: LineKind) => {
    const texts = hunk.lines.filter((line) => line.kind !== other).map((line) => line.text);
    return isC ? cTokens(texts) : texts.map(plainTokens);
  };
  const [before, after] = [tokensWithout("added"), tokensWithout("removed")];
  let [oldOffset, newOffset] = [0, 0];
  const lines = hunk.lines.map(({ kind }): Line => {
    const tokens = (kind === "removed" ? before[oldOffset] : after[newOffset]) ?? [];
    return {
      kind,
      tokens,
      oldNumber: kind === "added" ? null : hunk.old_start + oldOffset++,
      newNumber: kind === "removed" ? null : hunk.new_start + newOffset++,
    };
  });
  for (const { left, right } of rowsOf(lines)) {
    if (left && right && left !== right) markChanges(left, right);
  }
  return lines;
}

/** Puts each run of added lines beside the removed lines that it follows. */
export function rowsOf(lines: Line[]): Row[] {
  const rows: Row[] = [];
  let firstUnpaired = 0;
  for (const line of lines) {
    const unpaired = rows[firstUnpaired];
    if (line.kind === "removed") {
      rows.push({ left: line });
    } else if (line.kind === "added" && unpaired) {
      unpaired.right = line;
      firstUnpaired++;
    } else {
      firstUnpaired = rows.push(
        line.kind === "added" ? { right: line } : { left: line, right: line },
      );
    }
  }
  return rows;
}

function markChanges(left: Line, right: Line): void {
  const texts = (line: Line) => line.tokens.map((token) => token.text);
  const parts = diffArrays(texts(left), texts(right), { maxEditLength: MOST_CHANGED_TOKENS });
  if (!parts) return;
  const size = (words: string[]) => words.join("").replace(/\s/g, "").length;
  const kept = size(parts.flatMap((part) => (part.added || part.removed ? [] : part.value)));
  if (kept * 3 < Math.min(size(texts(left)), size(texts(right)))) return;

  const changedIn = (side: typeof parts) => {
    const flags = side.flatMap((part) => part.value.map(() => part.added || part.removed));
    return new Set(flags.flatMap((flag, position) => (flag ? [position] : [])));
  };
  left.changed = changedIn(parts.filter((part) => !part.added));
  right.changed = changedIn(parts.filter((part) => !part.removed));
}
