import type { ReactNode } from "react";
import { Legend } from "./Legend";
import "./charts.css";

export interface BarRow {
  key: string;
  label: ReactNode;
  /** One bar for each series. `length` is from 0 to 1. */
  bars: { length: number; text: string }[];
}

const COLOURS = ["var(--series-1)", "var(--series-3)"];

/** Horizontal bars with their values written beside them. */
export function Bars({ rows, series = [] }: { rows: BarRow[]; series?: string[] }): ReactNode {
  return (
    <figure className="stack">
      {series.length > 0 && (
        <Legend entries={series.map((name, index) => ({ name, colour: COLOURS[index] }))} />
      )}
      <dl className="bars">
        {rows.map(({ key, label, bars }) => (
          <div key={key}>
            <dt>{label}</dt>
            <dd>
              {bars.map(({ length, text }, index) => (
                <div key={index} className="bar" title={series[index]}>
                  <i
                    style={{
                      width: `calc(${length} * (100% - 120px))`,
                      background: COLOURS[index],
                    }}
                  />
                  {text}
                </div>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}
