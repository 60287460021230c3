import type { MouseEvent, ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { useLinks } from "../shell/links";
import type { Token } from "./tokens";
import "./code.css";

interface Props {
  tokens: Token[];
  /** Positions of the tokens that differ from the other side of a diff. */
  changed?: ReadonlySet<number>;
  /** Whether identifiers lead to their symbol pages. An ancestor then needs `followLink`. */
  linked: boolean;
}

/** One line of coloured code. */
export function Tokens({ tokens, changed, linked }: Props): ReactNode {
  const links = useLinks();
  return tokens.map(({ kind, text }, position) => {
    const isChanged = changed?.has(position) ?? false;
    if (kind === "plain" && !isChanged) return text;
    const className = `token-${kind}${isChanged ? " token-changed" : ""}`;
    if (linked && links.repository && (kind === "name" || kind === "call" || kind === "constant")) {
      // Out of the tab order and not draggable, so that code can be passed over and selected.
      return (
        <a
          key={position}
          className={className}
          href={links.symbol(text)}
          tabIndex={-1}
          draggable={false}
        >
          {text}
        </a>
      );
    }
    return (
      <span key={position} className={className}>
        {text}
      </span>
    );
  });
}

/** One click handler for a whole diff: a router link for each identifier would cost too much. */
export function followLink(event: MouseEvent): void {
  const href = event.target instanceof HTMLAnchorElement && event.target.getAttribute("href");
  if (!href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(href);
}
