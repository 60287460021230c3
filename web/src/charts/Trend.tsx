import type { ReactNode } from "react";
import { formatPercent } from "../lib/format";
import "./charts.css";

interface Props {
  name: string;
  labels: string[];
  ratios: (number | null)[];
}

/** A small line chart of a share, always from 0 to 100%, so that several can be compared. */
export function Trend({ name, labels, ratios }: Props): ReactNode {
  const points = ratios.flatMap((ratio, index) => {
    if (ratio === null) return [];
    const x = `${(100 * (index + 0.5)) / ratios.length}%`;
    const text = `${labels[index] ?? ""}: ${formatPercent(ratio, 1)}`;
    return [{ x, y: `${100 * (1 - ratio)}%`, ratio, text }];
  });
  const description = points.map((point) => point.text).join(", ") || "No package to count";
  return (
    <figure className="card card-body trend">
      <figcaption>{name}</figcaption>
      <svg role="img" aria-label={description}>
        {["0", "50%", "100%"].map((y) => (
          <line key={y} className="grid" x1="0" x2="100%" y1={y} y2={y} />
        ))}
        {points.map(({ x, y, ratio, text }, index) => {
          const next = points[index + 1];
          return (
            <g key={x}>
              <title>{text}</title>
              {next && <line x1={x} y1={y} x2={next.x} y2={next.y} />}
              <circle cx={x} cy={y} r="3.5" />
              {(points.length <= 5 || index === 0 || !next) && (
                <text x={x} y={y} dy="-8">
                  {formatPercent(ratio)}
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
