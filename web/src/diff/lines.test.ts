import { expect, test } from "vitest";
import { linesOf, rowsOf, type Line } from "./lines";
import { filesOfPatch } from "./patch";

function lines(...texts: string[]): Line[] {
  const count = (other: string) => texts.filter((text) => !text.startsWith(other)).length;
  const header = `--- a/x.c\n+++ b/x.c\n@@ -10,${count("+")} +20,${count("-")} @@\n`;
  const hunks = filesOfPatch(`${header}${texts.join("\n")}\n`).flatMap((file) => file.hunks);
  return hunks.flatMap((hunk) => linesOf(hunk, true));
}

const changedText = (line: Line) =>
  line.tokens.flatMap((token, position) => (line.changed?.has(position) ? [token.text] : []));

test("each side is numbered on its own", () => {
  const numbers = lines(" a", "-b", "+c", "+d", " e").map((line) => [
    line.oldNumber,
    line.newNumber,
  ]);
  expect(numbers).toEqual([
    [10, 20],
    [11, null],
    [null, 21],
    [null, 22],
    [12, 23],
  ]);
});

test("added lines stand beside the removed lines before them, and no others", () => {
  const rows = rowsOf(lines("-a", "-b", "+c", " d", "+e", "-f", "+g", "+h"));
  const text = (line?: Line) => line?.tokens[0]?.text ?? "_";
  expect(rows.map((row) => text(row.left) + text(row.right)).join(" ")).toBe("ac b_ dd _e fg _h");
});

test("only the words that changed are marked", () => {
  const pair = lines("-del_timer(&dev->timer);", "+timer_delete(&dev->timer);");
  expect(pair.map(changedText)).toEqual([["del_timer"], ["timer_delete"]]);
});

test("unrelated lines have no marked words", () => {
  expect(lines("-return error;", "+spin_lock(lock);").map(changedText)).toEqual([[], []]);
});

test("a comment opened on the old side leaves the new side as code", () => {
  expect(lines("-/* gone", "+call();")[1]?.tokens[0]?.kind).toBe("call");
});
