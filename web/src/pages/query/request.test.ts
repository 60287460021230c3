import { expect, test } from "vitest";
import { pathspecs } from "./request";

test.each([
  ["drivers/spi, sound,fs  net,", ["drivers/spi", "sound", "fs", "net"]],
  ['"my notes" "ti,omap.h"', ["my notes", "ti,omap.h"]],
  [":(glob,icase)fs/*.c,net/[a,b]*", [":(glob,icase)fs/*.c", "net/[a,b]*"]],
])("the paths in %s", (text, expected) => {
  expect(pathspecs(text)).toEqual(expected);
});
