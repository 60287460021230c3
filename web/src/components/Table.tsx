import type { ReactNode } from "react";
import { Some } from "./Some";

interface Props<Row> {
  rows: Row[];
  /** Each column's heading and cell. */
  columns: Record<string, (row: Row) => ReactNode>;
  /** The headings of the columns that hold numbers. */
  numeric?: string[];
}

export function Table<Row>({ rows, columns, numeric = [] }: Props<Row>): ReactNode {
  const entries = Object.entries(columns);
  const classOf = (heading: string) => (numeric.includes(heading) ? "number" : undefined);
  return (
    <Some items={rows} first={30}>
      {(shown) => (
        <div className="card scroll-x">
          <table className="table">
            <thead>
              <tr>
                {entries.map(([heading]) => (
                  <th key={heading} className={classOf(heading)}>
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, position) => (
                <tr key={position}>
                  {entries.map(([heading, cell]) => (
                    <td key={heading} className={classOf(heading)}>
                      {cell(row)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Some>
  );
}
