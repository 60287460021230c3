import type { ReactNode } from "react";
import { formatCount, formatPercent } from "../lib/format";
import { roundCeiling } from "./scale";
import "./charts.css";

interface Props {
  name: string;
  labels: string[];
  values: (number | null)[];
  /** Shares are always drawn from 0 to 100%, so that several charts can be compared. */
  unit: "share" | "count";
}

/** A small line chart. */
export function Trend({ name, labels, values, unit }: Props): ReactNode {
  const top = unit === "share" ? 1 : roundCeiling(Math.max(...values.map((value) => value ?? 0)));
  const format = unit === "share" ? formatPercent : formatCount;
  const points = values.flatMap((value, index) => {
    if (value === null) return [];
    const x = `${(100 * (index + 0.5)) / values.length}%`;
    const text = `${labels[index] ?? ""}: ${format(value, 1)}`;
    return [{ x, y: `${100 * (1 - value / top)}%`, value, text }];
  });
  const description = points.map((point) => point.text).join(", ") || "No package to count";
  return (
    <figure className="card card-body trend">
      <figcaption>{name}</figcaption>
      <svg role="img" aria-label={description}>
        {["0", "50%", "100%"].map((y) => (
          <line key={y} className="grid" x1="0" x2="100%" y1={y} y2={y} />
        ))}
        {points.map(({ x, y, value, text }, index) => {
          const next = points[index + 1];
          return (
            <g key={x}>
              <title>{text}</title>
              {next && <line x1={x} y1={y} x2={next.x} y2={next.y} />}
              <circle cx={x} cy={y} r="3.5" />
              {(points.length <= 5 || index === 0 || !next) && (
                <text x={x} y={y} dy="-8">
                  {format(value)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <div className="trend-labels small muted" aria-hidden>
        <span className="truncate">{labels[0]}</span>
        <span className="truncate">{labels.length > 1 && labels.at(-1)}</span>
      </div>
    </figure>
  );
}
