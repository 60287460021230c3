/** Turns patches and pairs of texts into the hunks that the viewer shows. */

import { parsePatch } from "diff";
import type { DiffHunk } from "../api/types";

type DiffLine = DiffHunk["lines"][number];

const KINDS: Partial<Record<string, DiffLine["kind"]>> = {
  " ": "context",
  "-": "removed",
  "+": "added",
};

export function filesOfPatch(patch: string): { path: string; hunks: DiffHunk[] }[] {
  return parsePatch(patch).map((file) => ({
    path: (file.newFileName ?? "").replace(/^b\//, ""),
    hunks: file.hunks.map((hunk) => ({
      old_start: hunk.oldStart,
      new_start: hunk.newStart,
      heading: "",
      lines: hunk.lines.flatMap((line) => {
        const kind = KINDS[line.charAt(0)];
        return kind ? [{ kind, text: line.slice(1) }] : [];
      }),
    })),
  }));
}

/** All of `before` replaced by all of `after`. */
export function replacement(before: string | null, after: string | null): DiffHunk {
  const linesOf = (text: string | null, kind: DiffLine["kind"]) =>
    text ? text.split("\n").map((line) => ({ kind, text: line })) : [];
  return {
    old_start: 1,
    new_start: 1,
    heading: "",
    lines:
      before === after
        ? linesOf(before, "context")
        : [...linesOf(before, "removed"), ...linesOf(after, "added")],
  };
}
