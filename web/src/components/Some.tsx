import { useState, type ReactNode } from "react";
import { formatCount, plural } from "../lib/format";

const STEP = 100;

interface Props<Item> {
  items: Item[];
  first: number;
  /** What an item is, where the button would otherwise be unclear. */
  noun?: string;
  children: (shown: Item[]) => ReactNode;
}

/** The start of a list that may be long, with a button for more. */
export function Some<Item>({ items, first, noun, children }: Props<Item>): ReactNode {
  const [count, setCount] = useState(first);
  const hidden = items.length - count;
  return (
    <>
      {children(items.slice(0, count))}
      {hidden > 0 && (
        <button type="button" className="link-button small" onClick={() => setCount(count + STEP)}>
          Show {hidden > STEP && `${STEP} of `}
          {noun ? plural(hidden, `more ${noun}`) : `${formatCount(hidden)} more`}
        </button>
      )}
    </>
  );
}
