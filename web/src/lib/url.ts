/** Page state that lives in the address. */

import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Params = Record<string, string | number | string[] | null | undefined>;

/** `path` with `params` laid over `base`. An empty value removes its name. */
export function address(path: string, params: Params, base = ""): string {
  const search = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    search.delete(name);
    for (const item of [value ?? []].flat()) if (item !== "") search.append(name, String(item));
  }
  // Legal in a query, and addresses are easier to read with them.
  const query = search.toString().replace(/%2F|%3A/g, decodeURIComponent);
  return query ? `${path}?${query}` : path;
}

/** Wouter's own hook decodes the query twice, which spoils a search for "%02x". */
export function useParams(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** The present address with some parameters changed. */
export function withParams(params: Params): string {
  return address(location.pathname, params, location.search);
}

/** Changes the address as a step that Back undoes. */
export function pushParams(params: Params): void {
  const next = withParams(params);
  navigate(next, { replace: next === location.pathname + location.search });
}

export function replaceParams(params: Params): void {
  navigate(withParams(params) + location.hash, { replace: true });
}

/** The parameter if it is a whole number from 1 on, though no more than `most`. */
export function countOf(value: string | null, fallback: number, most: number): number {
  return /^[1-9]\d*$/.test(value ?? "") ? Math.min(Number(value), most) : fallback;
}

/** The parameter if it is one of the keys of `options`, or else the first of them. */
export function choiceOf<Key extends string>(
  value: string | null,
  options: Record<Key, unknown>,
): Key {
  return (value !== null && Object.hasOwn(options, value) ? value : Object.keys(options)[0]) as Key;
}
