import type { ReactNode } from "react";

/** A titled part of a page or card. */
export function Section(props: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { title, aside, children } = props;
  return (
    <section className="stack tight" aria-label={title}>
      <div className="row">
        <h3 className="section-title">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}
