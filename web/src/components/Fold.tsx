import type { ReactNode } from "react";
import { Part, useKeptInPart } from "../lib/parts";

/** A summary that is more than text needs a name to be remembered by. */
type Heading = { summary: string; name?: undefined } | { summary: ReactNode; name: string };

/** Content that is drawn only while it is unfolded. */
export function Fold(props: Heading & { open?: boolean; children: ReactNode }): ReactNode {
  const { summary, open = false, children } = props;
  const name = props.name === undefined ? props.summary : props.name;
  const [isOpen, setOpen] = useKeptInPart(name, open);
  return (
    <details className="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && (
        <div className="stack tight">
          <Part name={name}>{children}</Part>
        </div>
      )}
    </details>
  );
}
