import { expect, test } from "vitest";
import { asSentence, inPageTerms, splitAtCode } from "./wording";

test.each([
  [
    "--path and --exclude ruled it out; try again",
    "“In paths” and “Except” ruled it out; try again",
  ],
  ["no stored scan is '9'; see sockscan --scans", "no stored scan is '9'"],
  ["unknown revision '--from'; `git fetch --tags` brings it", null],
  ["the driver's log doesn't say; give --from", "the driver's log doesn't say; give “Written for”"],
  ["it has `a; --b` and i--to", null],
])("%s", (message, shown) => {
  expect(inPageTerms(message)).toBe(shown ?? message);
});

test("only a pair of backticks marks code", () => {
  expect(splitAtCode("use `a` or ` b")).toEqual(["use ", "a", " or ` b"]);
});

test("a name at the start keeps its case", () => {
  const shown = ["no such scan", "net.c is empty", "spi_sync is gone"].map(asSentence);
  expect(shown).toEqual(["No such scan", "net.c is empty", "spi_sync is gone"]);
});
