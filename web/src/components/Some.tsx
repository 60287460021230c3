import { useState, type ReactNode } from "react";
import { formatCount } from "../lib/format";

const STEP = 200;

interface Props<Item> {
  items: Item[];
  first: number;
  children: (shown: Item[]) => ReactNode;
}

/** The start of a list that may be long, with a button for more. */
export function Some<Item>({ items, first, children }: Props<Item>): ReactNode {
  const [count, setCount] = useState(first);
  const hidden = items.length - count;
  return (
    <>
      {children(items.slice(0, count))}
      {hidden > 0 && (
        <button type="button" className="link-button small" onClick={() => setCount(count + STEP)}>
          Show {hidden > STEP && `${STEP} of `}
          {formatCount(hidden)} more
        </button>
      )}
    </>
  );
}
