import { Keyboard } from "lucide-react";
import { Fragment, useMemo, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { useLinks, type Links } from "./links";
import { SECTIONS } from "./sections";
import { moveToStop, useShortcuts } from "./shortcuts";

const DESCRIPTIONS: [keys: string, action: string][] = [
  ["/", "Go to the page's main field, or to Search"],
  ["j", "Next result, issue, file or finding"],
  ["k", "Previous one"],
  ["Space", "Tick the issue off, or fold the file"],
  ["Esc", "Leave a field"],
  ["Ctrl Enter", "Run the query, or send the log"],
  ...SECTIONS.map(({ key, name }): [string, string] => [`g ${key}`, `Go to ${name}`]),
  ["?", "Show these keys"],
];

function actionsFor(links: Links): Record<string, () => void> {
  const goTo = (path: string) => () => navigate(links.page(path));
  const focusMainField = () => {
    const field = document.querySelector<HTMLElement>("[data-main-field]");
    if (field) field.focus();
    else goTo("/search")();
  };
  const toggleList = () => document.getElementById("keys")?.togglePopover();
  return {
    // Whether these two marks need Shift depends on the keyboard.
    "/": focusMainField,
    "Shift+/": focusMainField,
    "?": toggleList,
    "Shift+?": toggleList,
    j: () => moveToStop(1),
    k: () => moveToStop(-1),
    ...Object.fromEntries(SECTIONS.map(({ key, path }) => [`g ${key}`, goTo(path)])),
  };
}

/** Binds the keys that work everywhere, and lists them. */
export function Keys(): ReactNode {
  const links = useLinks();
  useShortcuts(useMemo(() => actionsFor(links), [links]));
  return (
    <>
      <button
        className="button quiet keys-button"
        popoverTarget="keys"
        aria-label="Keys"
        title="Keys"
      >
        <Keyboard />
      </button>
      <div id="keys" className="card card-body" popover="auto">
        <dl className="terms">
          {DESCRIPTIONS.map(([keys, action]) => (
            <Fragment key={keys}>
              <dt className="row">
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{action}</dd>
            </Fragment>
          ))}
        </dl>
      </div>
    </>
  );
}
