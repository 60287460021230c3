/** Tells the entries of the browser's history apart, and returns to where each was left. */

interface Place {
  top: number;
  /** The link that had the focus: its address, and which of the links to there it was. */
  link?: { href: string; position: number };
}

/** Data that has left the cache is fetched again before the page is as long as it was. */
const PATIENCE_MILLISECONDS = 5000;
const INTERRUPTIONS = ["wheel", "keydown", "pointerdown", "pushState", "popstate"];

const places = new Map<string, Place>();
let visit = "";
let visitCount = 0;

export function currentVisit(): string {
  return visit;
}

/** Call it before the first render, so that it sees a page before React replaces it. */
export function followVisits(): void {
  enter(markedVisit());
  // The router fires these two. It also clears the entry's state.
  window.addEventListener("replaceState", () => enter(visit));
  window.addEventListener("pushState", () => {
    places.set(visit, currentPlace());
    enter(undefined);
    window.scrollTo(0, 0);
  });
  window.addEventListener("popstate", () => {
    places.set(visit, currentPlace());
    enter(markedVisit());
    const place = places.get(visit);
    if (place) returnTo(place);
  });
}

function markedVisit(): string | undefined {
  return (history.state as { visit?: string } | null)?.visit;
}

function enter(known: string | undefined): void {
  visit = known ?? `${performance.timeOrigin}-${++visitCount}`;
  // The router has wrapped the method of `history` itself, and would report this as a change.
  History.prototype.replaceState.call(history, { visit }, "");
}

function linksTo(href: string): HTMLAnchorElement[] {
  const links = document.querySelectorAll<HTMLAnchorElement>("main a");
  return [...links].filter((link) => link.href === href);
}

function currentPlace(): Place {
  const focused = document.activeElement;
  if (!(focused instanceof HTMLAnchorElement)) return { top: window.scrollY };
  const { href } = focused;
  return { top: window.scrollY, link: { href, position: linksTo(href).indexOf(focused) } };
}

function returnTo({ top, link }: Place): void {
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  const attempts = new AbortController();
  for (const type of INTERRUPTIONS) {
    window.addEventListener(type, () => attempts.abort(), { signal: attempts.signal });
  }
  requestAnimationFrame(function attempt(now) {
    if (attempts.signal.aborted) return;
    window.scrollTo(0, top);
    if (link) linksTo(link.href)[link.position]?.focus({ preventScroll: true });
    const isLoading = document.querySelector(".loading, .stale, [aria-busy=true]") !== null;
    const isThere = !isLoading && Math.abs(window.scrollY - top) < 1;
    if (isThere || now > deadline) attempts.abort();
    else requestAnimationFrame(attempt);
  });
}
