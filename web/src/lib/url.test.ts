import { expect, test } from "vitest";
import { address, choiceOf, countOf } from "./url";

test("parameters are replaced, repeated and removed", () => {
  const changed = address(
    "/x",
    { q: "path:a/b", file: ["1", "2"], page: null },
    "?repo=r&q=a&page=3",
  );
  expect(changed).toBe("/x?repo=r&q=path:a/b&file=1&file=2");
  expect(address("/x", { q: "" })).toBe("/x");
});

test("any text survives the address", () => {
  const text = "%02x %2F & + # é\n@@";
  expect(new URL(address("/x", { q: text }), "http://localhost").searchParams.get("q")).toBe(text);
});

test("an unknown choice is the first", () => {
  const options = { first: 1, second: 2 };
  const chosen = ["second", "toString", null].map((value) => choiceOf(value, options));
  expect(chosen).toEqual(["second", "first", "first"]);
});

test("a count is a whole number within its bounds", () => {
  const counts = ["7", "900", "0", "-1", "2.5", "abc", null].map((text) => countOf(text, 20, 500));
  expect(counts).toEqual([7, 500, 20, 20, 20, 20, 20]);
});
