import type { ReactNode } from "react";
import { Link } from "wouter";
import { formatCount } from "../lib/format";
import { Legend } from "./Legend";
import { roundCeiling } from "./scale";
import "./charts.css";

export interface Column {
  label: string;
  added: number;
  removed: number;
  href: string;
  /** Puts a dot above the label. */
  marked: boolean;
}

const HEIGHT = 180;

/** Additions above an axis and removals below it, on one scale. */
export function UpDownColumns(props: { columns: Column[]; markName: string }): ReactNode {
  const { columns, markName } = props;
  const top = roundCeiling(Math.max(...columns.map((column) => column.added)));
  const bottom = roundCeiling(Math.max(...columns.map((column) => column.removed)));
  const height = (count: number) => count && Math.max(2, (count * HEIGHT) / (top + bottom));
  const half = (count: number) => Math.max(16, height(count));
  return (
    <figure className="stack tight">
      <Legend
        entries={[
          { name: "Added", colour: "var(--series-1)" },
          { name: "Removed", colour: "var(--series-2)" },
          { name: markName, colour: "var(--text)" },
        ]}
      />
      <div className="up-down">
        <div className="up-down-axis" aria-hidden>
          <span style={{ height: half(top) }}>+{formatCount(top)}</span>
          <span style={{ height: half(bottom) }}>−{formatCount(bottom)}</span>
        </div>
        {columns.map(({ label, added, removed, href, marked }) => {
          const description = `${label}: ${added} added, ${removed} removed`;
          return (
            <Link key={label} href={href} title={description} aria-label={description}>
              <span className="up" style={{ height: half(top) }}>
                <i style={{ height: height(added) }} />
              </span>
              <span className="down" style={{ height: half(bottom) }}>
                <i style={{ height: height(removed) }} />
              </span>
              <span className="up-down-mark" data-marked={marked} />
              <span className="up-down-label">{label}</span>
            </Link>
          );
        })}
      </div>
    </figure>
  );
}
