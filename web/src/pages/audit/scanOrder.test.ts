import { expect, test } from "vitest";
import { withScan } from "./scanOrder";

test.each([
  [
    ["axel-2.17", "axel-2.4", "axel 2.12"],
    [1, 2, 0],
  ],
  [
    ["libssh2-1.11", "libssh2 v1.9"],
    [1, 0],
  ],
  [
    ["spring", "autumn"],
    [0, 1],
  ],
])("the order of %j", (labels, order) => {
  const scans = labels.map((label, id) => ({ id, label })).toReversed();
  const ordered = scans.reduce<typeof scans>(withScan, []);
  expect(ordered.map(({ id }) => id)).toEqual(order);
});
