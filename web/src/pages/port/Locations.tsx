import type { ReactNode } from "react";
import type { Location } from "../../api/types";
import { Some } from "../../components/Some";

export function Locations({ locations }: { locations: Location[] }): ReactNode {
  return (
    <Some items={locations} first={3} noun="place">
      {(shown) => (
        <ul className="locations">
          {shown.map(({ file, line, text }, position) => (
            <li key={position}>
              <code className="muted">{`${file}:${line}`}</code>
              <code>{text?.trim()}</code>
            </li>
          ))}
        </ul>
      )}
    </Some>
  );
}
