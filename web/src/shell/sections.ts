/** The pages in the header. `g` and then `key` goes to one. */
export const SECTIONS = [
  { name: "Port", path: "/port", key: "p" },
  { name: "Search", path: "/search", key: "s" },
  { name: "Query", path: "/query", key: "q" },
  { name: "Symbol", path: "/symbol", key: "y" },
  { name: "Audit", path: "/audit", key: "a" },
];
