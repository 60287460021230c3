/** Keys that work whenever no field has the focus. */

import { useEffect, useEffectEvent } from "react";
import { tinykeys } from "tinykeys";

export function useShortcuts(actions: Record<string, () => void>): void {
  const act = useEffectEvent((keys: string, event: KeyboardEvent) => {
    if (isTyping(event)) return;
    event.preventDefault();
    actions[keys]?.();
  });
  const allKeys = Object.keys(actions).join("\n");
  useEffect(() => {
    const bindings = allKeys
      .split("\n")
      .map((keys) => [keys, (event: KeyboardEvent) => act(keys, event)] as const);
    return tinykeys(window, Object.fromEntries(bindings));
  }, [allKeys]);
}

function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const fields = "input:not([type=checkbox]), textarea, select, [contenteditable]";
  return target instanceof Element && target.closest(fields) !== null;
}

/** Moves the focus to the next or previous element marked `data-stop`: a result, issue or file. */
export function moveToStop(step: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>("[data-stop]")];
  const focused = stops.findIndex((stop) => stop === document.activeElement);
  const next =
    focused >= 0
      ? stops[focused + step]
      : stops.find((stop) => stop.getBoundingClientRect().top >= 0);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}
