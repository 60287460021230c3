import { expect, test } from "vitest";
import { cTokens, plainTokens } from "./tokens";

const coloured = (...lines: string[]) =>
  cTokens(lines)
    .flat()
    .filter((token) => token.kind !== "plain")
    .map((token) => `${token.kind} ${token.text}`);

test("names, calls, constants and keywords are told apart", () => {
  expect(coloured("return kmalloc (size, GFP_KERNEL);")).toEqual([
    "keyword return",
    "call kmalloc",
    "name size",
    "constant GFP_KERNEL",
  ]);
});

test("strings and included paths hide the names in them", () => {
  expect(coloured('"a \\" /* b"', "#include <linux/io.h>")).toEqual([
    'literal "a \\" /* b"',
    "keyword #include",
    "literal <linux/io.h>",
  ]);
});

test("a comment goes on over lines, and ends", () => {
  expect(coloured("/* one */ a /* two", "three */ b")).toEqual([
    "comment /* one */",
    "name a",
    "comment /* two",
    "comment three */",
    "name b",
  ]);
});

test("an excerpt may begin inside a comment", () => {
  expect(coloured("the end", "*/ a")).toEqual(["comment the end", "comment */", "name a"]);
  expect(coloured(" * @dev: it")).toEqual(["comment  * @dev: it"]);
  expect(coloured("\t*out = 1;")).toEqual(["name out", "literal 1"]);
});

test.each(["a = '\\'' + \"open", "\tx\r", "é 😀 /*/", ""])("no text is lost from %j", (line) => {
  for (const tokens of [cTokens([line]).flat(), plainTokens(line)]) {
    expect(tokens.map((token) => token.text).join("")).toBe(line);
  }
});
