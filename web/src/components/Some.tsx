import { useId, type ReactNode } from "react";
import { formatCount, plural } from "../lib/format";
import { useKept } from "../lib/useKept";
import { currentVisit } from "../lib/visits";

const STEP = 100;

interface Props<Item> {
  items: Item[];
  first: number;
  /** What an item is, where the button would otherwise be unclear. */
  noun?: string;
  /** Unique on its page. With it, Back returns to the list as long as it was left. */
  name?: string;
  children: (shown: Item[]) => ReactNode;
}

/** The start of a list that may be long, with a button for more. */
export function Some<Item>({ items, first, noun, name, children }: Props<Item>): ReactNode {
  const id = useId();
  const [count, setCount] = useKept(name ? `${currentVisit()} length of ${name}` : id, first);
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
