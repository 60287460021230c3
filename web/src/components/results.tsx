/** The parts that searches of commits and of findings share. */

import { useQuery } from "@tanstack/react-query";
import { ListFilter, X } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode, type RefObject } from "react";
import { Link, Redirect } from "wouter";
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
    id: term,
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
  /** `id` outlasts a change of results. `params` is the change of address that toggles it. */
  choices: { id: string; value: string; count: number; chosen: boolean; params: Params }[];
}

export function Filters({ groups }: { groups: FilterGroup[] }): ReactNode {
  const filled = groups.filter(({ choices }) => choices.length > 0);
  const chosenCount = filled.flatMap(({ choices }) =>
    choices.filter(({ chosen }) => chosen),
  ).length;
  // A narrow screen has no room beside the results, so there the filters fold away above them.
  const [open, setOpen] = useState(false);
  const panel = useRef<HTMLElement>(null);
  const noteChoice = useFocusKeptIn(panel);
  return (
    <aside ref={panel} className="stack facets" aria-label="Filters" tabIndex={-1}>
      <button className="button narrow-only" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ListFilter /> Filters{chosenCount > 0 && ` (${chosenCount})`}
      </button>
      {filled.map(({ name, choices }) => (
        <section key={name} className={open ? "stack tight" : "stack tight wide-only"}>
          <h2 className="section-title">{name}</h2>
          <Some
            items={choices}
            first={Math.max(7, choices.findLastIndex(({ chosen }) => chosen) + 1)}
            name={name}
          >
            {(shown) => (
              <ul className="menu small">
                {shown.map(({ id, value, count, chosen, params }) => (
                  <li key={id}>
                    <Link
                      href={withParams({ ...params, page: null })}
                      aria-current={chosen}
                      onClick={(event) => noteChoice(event.currentTarget)}
                    >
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

/** A choice that is undone may leave the list. The focus then goes to the panel around it. */
function useFocusKeptIn(panel: RefObject<HTMLElement | null>): (chosen: Element) => void {
  const lastChosen = useRef<Element>(null);
  useEffect(() => {
    if (lastChosen.current?.isConnected !== false) return;
    lastChosen.current = null;
    if (document.activeElement === document.body) panel.current?.focus({ preventScroll: true });
  });
  return (chosen) => {
    lastChosen.current = chosen;
  };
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

/** A page past the end leads to the last one. */
export function Pager({ offset, total }: { offset: number; total: number }): ReactNode {
  const page = offset / PAGE_SIZE + 1;
  const pages = Math.max(Math.ceil(total / PAGE_SIZE), 1);
  const addressOf = (to: number) => withParams({ page: to > 1 ? to : null });
  if (page > pages) return <Redirect replace to={addressOf(pages)} />;
  if (pages === 1) return null;
  const step = (label: string, to: number) =>
    to >= 1 && to <= pages ? (
      <Link className="button" href={addressOf(to)}>
        {label}
      </Link>
    ) : (
      <button className="button" disabled>
        {label}
      </button>
    );
  return (
    <nav className="row pager" aria-label="Pages">
      {step("Previous", page - 1)}
      <span className="muted">
        Page {formatCount(page)} of {formatCount(pages)}
      </span>
      {step("Next", page + 1)}
    </nav>
  );
}
