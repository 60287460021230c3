/** The parts that searches of commits and of findings share. */

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { FacetValue, Fragment } from "../api/types";
import { formatCount } from "../lib/format";
import { hasTerm, toggleTerm } from "../lib/terms";
import { useParams, withParams, type Params } from "../lib/url";
import { Some } from "./Some";

export const PAGE_SIZE = 20;

export function useOffset(): number {
  const page = Number.parseInt(useParams().get("page") ?? "", 10);
  return page > 1 ? (page - 1) * PAGE_SIZE : 0;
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
  const groups = Object.entries(facets).map(([name, values]) => ({
    name,
    choices: values.map(choice),
  }));
  return <Filters groups={groups} />;
}

export interface FilterGroup {
  name: string;
  /** `params` is the change of address that toggles the choice. */
  choices: { value: string; count: number; chosen: boolean; params: Params }[];
}

export function Filters({ groups }: { groups: FilterGroup[] }): ReactNode {
  const filled = groups.filter(({ choices }) => choices.length > 0);
  return (
    <aside className="stack facets" aria-label="Filters">
      {filled.map(({ name, choices }) => (
        <section key={name} className="stack tight">
          <h2 className="section-title">{name}</h2>
          <Some items={choices} first={7}>
            {(shown) => (
              <ul className="menu small">
                {shown.map(({ value, count, chosen, params }) => (
                  <li key={value}>
                    <Link
                      href={withParams({ ...params, page: null })}
                      aria-current={chosen}
                      title={value}
                    >
                      <span className="grow truncate">{value}</span>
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
