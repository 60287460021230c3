import { expect, test } from "vitest";
import { withMore } from "./files";

const file = (path: string, text = "") => ({
  path,
  file: new File([text], "", { lastModified: 1 }),
});

test("a second lot is added to the first, and hides none of it", () => {
  const first = [file("a.tar"), file("src/a.c")];
  const second = [file("a.tar"), file("b.tar"), file("src/a.c"), file("src/b.c", "int b;")];
  const paths = withMore(first, second).map(({ path }) => path);
  expect(paths).toEqual(["a.tar", "src/a.c", "b.tar", "2-src/a.c", "2-src/b.c"]);
});
