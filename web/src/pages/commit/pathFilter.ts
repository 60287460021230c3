/** The items whose path has the text in it. Whole paths come first, and then whole names. */
export function matching<Item>(
  items: Item[],
  pathOf: (item: Item) => string,
  text: string,
): Item[] {
  const wanted = text.replace(/^\.\//, "");
  const folded = wanted.toLowerCase();
  // The kernel has files whose names differ only in case.
  const tests = [
    (path: string) => path === wanted,
    (path: string) => path.toLowerCase() === folded,
    (path: string) => path.endsWith(`/${wanted}`),
    (path: string) => path.toLowerCase().includes(folded),
  ];
  return [...new Set(tests.flatMap((passes) => items.filter((item) => passes(pathOf(item)))))];
}
