import type { ReactNode } from "react";

export function Legend({ entries }: { entries: { name: string; colour?: string }[] }): ReactNode {
  return (
    <figcaption className="legend">
      {entries.map(({ name, colour }, position) => (
        <span key={position}>
          <i style={{ background: colour }} />
          {name}
        </span>
      ))}
    </figcaption>
  );
}
