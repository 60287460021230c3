import type { ReactNode } from "react";
import { formatCount, plural } from "../lib/format";
import { useKeptInPart } from "../lib/parts";

const STEP = 100;

interface Props<Item> {
  items: Item[];
  first: number;
  /** What an item is, where the button would otherwise be unclear. */
  noun?: string;
  /** Tells it from other lists in its part of the page, where the noun does not. */
  name?: string;
  children: (shown: Item[]) => ReactNode;
}

/** The start of a list that may be long, with a button for more. */
export function Some<Item>({ items, first, noun, name, children }: Props<Item>): ReactNode {
  const [count, setCount] = useKeptInPart(`length of ${name ?? noun ?? "list"}`, first);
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
