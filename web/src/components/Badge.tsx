import type { ReactNode } from "react";

export type Tone = "accent" | "good" | "warn" | "bad";

export function Badge(props: { tone?: Tone; title?: string; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={props.tone} title={props.title}>
      {props.children}
    </span>
  );
}
