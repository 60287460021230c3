/** Keys that work whenever no field has the focus. */

import { useEffect } from "react";
import { tinykeys, type KeyBindingMap } from "tinykeys";

const FIELDS = "input:not([type=checkbox]), textarea, select, [role=combobox], [contenteditable]";

/** Binds `actions`, and Escape, which leaves a field so that they work again. */
export function useShortcuts(actions: Record<string, () => void>): void {
  useEffect(() => {
    const bindings: KeyBindingMap = { Escape: (event) => fieldOf(event)?.blur() };
    for (const [keys, action] of Object.entries(actions)) {
      bindings[keys] = (event) => {
        if (fieldOf(event)) return;
        event.preventDefault();
        action();
      };
    }
    return tinykeys(window, bindings);
  }, [actions]);
}

function fieldOf(event: KeyboardEvent): HTMLElement | null {
  // The editor is in a shadow root, which hides it from `event.target`.
  const [target] = event.composedPath();
  return target instanceof Element ? target.closest<HTMLElement>(FIELDS) : null;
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
  // A file's header sticks to the top, so it is the card that must be brought there.
  const card = next?.closest("article");
  if (card) card.scrollIntoView();
  else next?.scrollIntoView({ block: "nearest" });
}
