import { expect, test } from "vitest";
import { matching } from "./pathFilter";

const PATHS = ["a/ktime.c", "arch/arm/kernel/time.c", "kernel/time.c", "xt_MARK.c", "xt_mark.c"];

test.each([
  ["kernel/time.c", ["kernel/time.c", "arch/arm/kernel/time.c"]],
  ["time.c", ["arch/arm/kernel/time.c", "kernel/time.c", "a/ktime.c"]],
  ["./xt_mark.c", ["xt_mark.c", "xt_MARK.c"]],
  ["", PATHS],
])("the closest match to “%s” is first", (text, expected) => {
  expect(matching(PATHS, (path) => path, text)).toEqual(expected);
});
