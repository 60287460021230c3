import { expect, test } from "vitest";
import { roundCeiling } from "./scale";

test("an axis ends at a round number that holds the value", () => {
  expect([0, 1, 3, 10, 11, 599, 801].map(roundCeiling)).toEqual([1, 1, 3, 10, 20, 600, 1000]);
});
