import { expect, test } from "vitest";
import { identifiersIn, toggleTerm } from "./terms";

test("a facet's term is added, and removed again", () => {
  const term = 'author:"Example Author"';
  expect(toggleTerm("timer ", term)).toBe(`timer ${term}`);
  expect(toggleTerm(`${term} timer`, term)).toBe("timer");
});

test("a term is not taken for a longer one", () => {
  expect(toggleTerm("release:v4.10", "release:v4.1")).toBe("release:v4.10 release:v4.1");
});

test("identifiers are told from words and filters", () => {
  const text = "fix added:kfree removed:kfree del_timer path:a_b -added:gone";
  expect(identifiersIn(text)).toEqual(["kfree", "del_timer"]);
});
