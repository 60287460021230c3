import { expect, test } from "vitest";
import { driverFiles } from "./driverFiles";

const kept = (...paths: string[]) =>
  driverFiles(paths.map((path) => ({ path, file: new File([], path) }))).map(({ path }) => path);

test("the picked folder is dropped from paths, and no more than it", () => {
  expect(kept("my driver/src/a.c", "my driver/src/a.h")).toEqual(["src/a.c", "src/a.h"]);
  expect(kept("src/a.c", "Kbuild")).toEqual(["src/a.c", "Kbuild"]);
});

test("what a build or git left behind is not sent", () => {
  expect(kept("d/a.o", "d/a.mod.c", "d/.git/x.h", "d/Makefile")).toEqual(["Makefile"]);
});
