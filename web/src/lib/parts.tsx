/** Remembers what the reader unfolded on a page, so that Back finds the page as it was left. */

import { createContext, use, type ReactNode } from "react";
import { useKept, type Kept } from "./useKept";

/** The names of the parts that enclose a component. */
const Enclosing = createContext("");

/** A part of a page that repeats, such as an issue. Its name tells it from its siblings. */
export function Part({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return <Enclosing value={`${use(Enclosing)} > ${name}`}>{children}</Enclosing>;
}

/** State whose `name` need only be unique within the nearest part. */
export function useKeptInPart<Value>(name: string, initial: Value): Kept<Value> {
  return useKept(`${location.pathname}${use(Enclosing)} > ${name}`, initial);
}
