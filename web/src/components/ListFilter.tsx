/** Narrows a view's rows to those with some words. The words are in the address. */

import type { ReactNode } from "react";
import { replaceParams, useParams } from "../lib/url";

export function ListFilter({ label }: { label: string }): ReactNode {
  return (
    <input
      className="input list-filter"
      type="search"
      aria-label={label}
      placeholder={label}
      value={useParams().get("filter") ?? ""}
      onChange={(event) => replaceParams({ filter: event.target.value })}
      data-main-field
    />
  );
}

/** Whether a row's text has every word of the filter. */
export function useListFilter(): (text: string) => boolean {
  const words = (useParams().get("filter") ?? "").toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
