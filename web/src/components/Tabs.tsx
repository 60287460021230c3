import type { ReactNode } from "react";
import { Link } from "wouter";
import { address, choiceOf, useParams } from "../lib/url";

/** The views of a page. The address names the one in view; the first is the default. */
export function Tabs({ views }: { views: Record<string, ReactNode> }): ReactNode {
  const chosen = choiceOf(useParams().get("view"), views);
  return (
    <>
      <nav className="tabs" aria-label="Views">
        {Object.keys(views).map((view, position) => (
          <Link
            key={view}
            href={address(location.pathname, { view: position > 0 ? view : null })}
            aria-current={view === chosen ? "page" : undefined}
          >
            {view}
          </Link>
        ))}
      </nav>
      {views[chosen]}
    </>
  );
}
