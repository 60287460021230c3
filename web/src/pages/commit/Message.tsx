import type { ReactNode } from "react";
import { Link } from "wouter";
import { useKeptForVisit } from "../../lib/useKept";
import { useLinks } from "../../shell/links";

const LINES_SHOWN = 10;
const ADDRESS_OR_ID =
  /(https?:\/\/[^\s<>"]*[^\s<>".,;:)\]]|(?<=\b(?:[Cc]ommit|Fixes:)\s+)[\da-f]{7,40}\b)/;

/** A commit message's body, as text, with its web addresses and the commits it cites linked. */
export function Message({ text }: { text: string }): ReactNode {
  const links = useLinks();
  const [whole, setWhole] = useKeptForVisit("whole message", false);
  const lines = text.trimEnd().split("\n");
  const isCut = !whole && lines.length > LINES_SHOWN + 3;
  const parts = (isCut ? lines.slice(0, LINES_SHOWN) : lines).join("\n").split(ADDRESS_OR_ID);
  return (
    <div className="card card-body stack tight message">
      <pre>
        {parts.map((part, position) => {
          if (position % 2 === 0) return part;
          return part.startsWith("http") ? (
            <a key={position} href={part} target="_blank" rel="noreferrer">
              {part}
            </a>
          ) : (
            <Link key={position} href={links.commit(part)}>
              {part}
            </Link>
          );
        })}
      </pre>
      {isCut && (
        <button type="button" className="link-button small" onClick={() => setWhole(true)}>
          Show {lines.length - LINES_SHOWN} more lines
        </button>
      )}
    </div>
  );
}
