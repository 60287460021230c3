/** The parts that searches of commits and of findings share. */

import { useQuery } from "@tanstack/react-query";
import { ListFilter, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { FacetValue, Fragment } from "../api/types";
import { serviceQuery } from "../api/uploads";
import { formatCount } from "../lib/format";
import { hasTerm, termsOf, toggleTerm } from "../lib/terms";
import { countOf, useParams, withParams, type Params } from "../lib/url";
import { Some } from "./Some";

export const PAGE_SIZE = 20;
const MOST_PAGES = 1_000_000;

export function useOffset(): number {
  return (countOf(useParams().get("page"), 1, MOST_PAGES) - 1) * PAGE_SIZE;
}

export function Highlighted({ fragments }: { fragments: Fragment[] }): ReactNode {
  return fragments.map(({ text, highlighted }, position) =>
    highlighted ? <mark key={position}>{text}</mark> : text,
  );
}

/** Facets that add their terms to the search text, and take them out again. */
export function Facets(props: { facets: Record<string, FacetValue[]>; text: string }): ReactNode {
  const { facets, text } = props;
  const choice = ({ value, count, term }: FacetValue) => ({
    value,
    count,
    chosen: hasTerm(text, term),
    params: { q: toggleTerm(text, term) },
  });
  const groups = Object.entries(facets).map(([name, values]) => {
    // The facet of a chosen folder lists what is inside it, yet the choice must be there to undo.
    const unlisted = termsOf(text)
      .filter((term) => term.startsWith(`${name}:`) && !values.some((value) => value.term === term))
      .map((term) => ({ value: term.slice(name.length + 1), count: 0, term }));
    return { name, choices: [...unlisted, ...values].map(choice) };
  });
  return <Filters groups={groups} />;
}

export interface FilterGroup {
  name: string;
  /** `params` is the change of address that toggles the choice. */
  choices: { value: string; count: number; chosen: boolean; params: Params }[];
}

export function Filters({ groups }: { groups: FilterGroup[] }): ReactNode {
  const filled = groups.filter(({ choices }) => choices.length > 0);
  const chosenCount = filled.flatMap(({ choices }) =>
    choices.filter(({ chosen }) => chosen),
  ).length;
  // A narrow screen has no room beside the results, so there the filters fold away above them.
  const [open, setOpen] = useState(false);
  return (
    <aside className="stack facets" aria-label="Filters">
      <button className="button narrow-only" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ListFilter /> Filters{chosenCount > 0 && ` (${chosenCount})`}
      </button>
      {filled.map(({ name, choices }) => (
        <section key={name} className={open ? "stack tight" : "stack tight wide-only"}>
          <h2 className="section-title">{name}</h2>
          <Some items={choices} first={7}>
            {(shown) => (
              <ul className="menu small">
                {shown.map(({ value, count, chosen, params }, position) => (
                  <li key={position}>
                    <Link href={withParams({ ...params, page: null })} aria-current={chosen}>
                      <span className="grow wrap">{value}</span>
                      {chosen ? <X /> : <span className="muted">{formatCount(count)}</span>}
                    </Link>
                  </li>
                ))}
              </ul>
            )}
          </Some>
        </section>
      ))}
    </aside>
  );
}

/** The pages of a search, which the server lists only so far. */
export function SearchPager({ offset, total }: { offset: number; total: number }): ReactNode {
  const reach = useQuery(serviceQuery).data?.limits.search_results;
  if (reach === undefined) return null;
  return (
    <>
      <Pager offset={offset} total={Math.min(total, reach)} />
      {total > reach && (
        <p className="row pager muted small">
          Only the first {formatCount(reach)} can be listed. Narrow the search to see others.
        </p>
      )}
    </>
  );
}

export function Pager({ offset, total }: { offset: number; total: number }): ReactNode {
  const page = offset / PAGE_SIZE + 1;
  const pages = Math.ceil(total / PAGE_SIZE);
  if (page === 1 && pages <= 1) return null;
  const step = (label: string, to: number) =>
    to >= 1 && to <= pages ? (
      <Link className="button" href={withParams({ page: to > 1 ? to : null })}>
        {label}
      </Link>
    ) : (
      <button className="button" disabled>
        {label}
      </button>
    );
  return (
    <nav className="row pager" aria-label="Pages">
      {step("Previous", Math.min(page - 1, pages))}
      <span className="muted">
        Page {formatCount(page)} of {formatCount(pages)}
      </span>
      {step("Next", page + 1)}
    </nav>
  );
}
