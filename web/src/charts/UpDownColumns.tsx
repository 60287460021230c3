import type { ReactNode } from "react";
import { Link } from "wouter";
import { formatCount, plural } from "../lib/format";
import { Legend } from "./Legend";
import { roundCeiling } from "./scale";
import "./charts.css";

interface Bar {
  count: number;
  /** Where the things counted are listed. */
  href: string;
}

export interface Column {
  label: string;
  added: Bar;
  removed: Bar;
  /** Puts a dot above the label. */
  marked: boolean;
}

const HEIGHT = 180;

function showNewest(chart: HTMLElement | null): void {
  chart?.scrollTo({ left: chart.scrollWidth });
}

/** Additions above an axis and removals below it, on one scale. */
export function UpDownColumns(props: {
  columns: Column[];
  noun: string;
  markName: string;
}): ReactNode {
  const { columns, noun, markName } = props;
  const top = roundCeiling(Math.max(...columns.map((column) => column.added.count)));
  const bottom = roundCeiling(Math.max(...columns.map((column) => column.removed.count)));
  const height = (count: number) => count && Math.max(2, (count * HEIGHT) / (top + bottom));
  const half = (count: number) => Math.max(16, height(count));
  const bar = (side: string, description: string, { count, href }: Bar, most: number) => {
    const style = { height: half(most) };
    if (count === 0) return <span className={side} style={style} />;
    return (
      <Link className={side} style={style} href={href} title={description} aria-label={description}>
        <i style={{ height: height(count) }} />
      </Link>
    );
  };
  return (
    <figure className="stack tight">
      <Legend
        entries={[
          { name: "Added", colour: "var(--series-1)" },
          { name: "Removed", colour: "var(--series-2)" },
          { name: markName, colour: "var(--text)" },
        ]}
      />
      <div className="up-down" ref={showNewest}>
        <div className="up-down-axis" aria-hidden>
          <span style={{ height: half(top) }}>+{formatCount(top)}</span>
          <span style={{ height: half(bottom) }}>−{formatCount(bottom)}</span>
        </div>
        {columns.map(({ label, added, removed, marked }) => (
          <div key={label} className="up-down-column">
            {bar("up", `${label}: ${plural(added.count, noun)} added it`, added, top)}
            {bar("down", `${label}: ${plural(removed.count, noun)} removed it`, removed, bottom)}
            <span className="up-down-mark" data-marked={marked} />
            <span className="up-down-label">{label}</span>
          </div>
        ))}
      </div>
    </figure>
  );
}
