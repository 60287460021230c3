import { useState, type ReactNode } from "react";

interface Props {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}

/** Content that is drawn only while it is unfolded. */
export function Fold({ summary, open = false, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(open);
  return (
    <details className="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div className="stack tight">{children}</div>}
    </details>
  );
}
