/** Lays a forecast out with a row for each issue and a cell for each kernel. */

import type { Caution, Issue, Outlook } from "../../api/types";
import { qualified } from "../../lib/format";

/** The lists of an outlook, the gravest first. */
const GRAVITIES = ["issues", "unsure", "silent", "early"] as const;
export type Gravity = (typeof GRAVITIES)[number];

export interface Cell {
  gravity: Gravity;
  item: Issue | Caution;
}

export interface Row {
  name: string;
  kind: string;
  /** By the position of the kernel. A kernel without the issue has none. */
  cells: (Cell | undefined)[];
}

export function rowsOf(kernels: Pick<Outlook, Gravity>[]): Row[] {
  const rows = new Map<string, Row>();
  for (const gravity of GRAVITIES) {
    kernels.forEach((kernel, position) => {
      for (const item of kernel[gravity]) {
        const container = "container" in item ? item.container : null;
        const name = item.symbol ? qualified(container, item.symbol) : item.summary;
        const key = `${item.kind} ${name}`;
        const row = rows.get(key) ?? { name, kind: item.kind, cells: kernels.map(() => undefined) };
        row.cells[position] ??= { gravity, item };
        rows.set(key, row);
      }
    });
  }
  return [...rows.values()];
}
