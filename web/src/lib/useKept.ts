/** State that outlives its component, so that leaving a page loses nothing. A reload clears it. */

import { useSyncExternalStore } from "react";
import { currentVisit } from "./visits";

const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function keep(key: string, value: unknown): void {
  if (value === undefined) values.delete(key);
  else values.set(key, value);
  for (const listener of listeners) listener();
}

/** Setting `undefined` goes back to `initial`. */
export type Kept<Value> = [Value, (value: Value | undefined) => void];

export function useKept<Value>(key: string, initial: Value): Kept<Value> {
  const kept = useSyncExternalStore(subscribe, () => values.get(key) as Value | undefined);
  return [kept ?? initial, (value) => keep(key, value)];
}

/** State that Back returns to, and that a link to the same address starts afresh. */
export function useKeptForVisit<Value>(name: string, initial: Value): Kept<Value> {
  return useKept(`${currentVisit()} ${name}`, initial);
}
