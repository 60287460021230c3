import { expect, test } from "vitest";
import { releaseOf } from "./releases";

test.each([
  ["6.1.0-18-amd64", "v6.1"],
  ["linux-2.6.32", "v2.6.32"],
  ["6.12.9+deb12-amd64", "v6.12"],
  ["v6.12-rc1", "v6.12-rc1"],
  ["7.3", undefined],
  ["next", undefined],
])("the release of %s", (kernel, release) => {
  expect(releaseOf(kernel, ["v2.6.32", "v6.1", "v6.12-rc1", "v6.12"])).toBe(release);
});
