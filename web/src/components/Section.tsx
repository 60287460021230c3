import type { ReactNode } from "react";
import { Part } from "../lib/parts";

/** A titled part of a page or card. */
export function Section(props: {
  title: string;
  /** Of the heading: 2 right under the page's own, and 3 inside a card. */
  level?: 2 | 3;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { title, level = 2, aside, children } = props;
  const Heading = `h${level}` as const;
  return (
    <section className="stack tight" aria-label={title}>
      <div className="row">
        <Heading className="section-title">{title}</Heading>
        {aside}
      </div>
      <Part name={title}>{children}</Part>
    </section>
  );
}
