import type { ReactNode } from "react";
import type { Event } from "../api/types";
import { BeforeAfter } from "../diff/Hunks";
import { qualified } from "../lib/format";
import { Badge, type Tone } from "./Badge";
import { CommitLine } from "./CommitLine";
import { SymbolLink } from "./SymbolLink";

export const CHANGE_TONES: Record<Event["change"], Tone> = {
  added: "good",
  changed: "warn",
  moved: "accent",
  removed: "bad",
};

/** One change to a declaration, and its commit. */
export function EventDetail({ event, stop }: { event: Event; stop?: boolean }): ReactNode {
  const { change, kind, name, container, path, old_path, before, after, replaced_by } = event;
  return (
    <div className="stack tight">
      <CommitLine commit={event.commit} focus={{ files: [path], words: [name] }} stop={stop} />
      <p className="small">
        <Badge tone={CHANGE_TONES[change]}>{change}</Badge> {kind}{" "}
        <code>{qualified(container, name)}</code>
        <span className="muted">
          {old_path && old_path !== path ? (
            <>
              {" from "}
              <code>{old_path}</code> to <code>{path}</code>
            </>
          ) : (
            <>
              {" in "}
              <code>{path}</code>
            </>
          )}
        </span>
        {replaced_by && (
          <>
            , replaced by <SymbolLink name={replaced_by} />
          </>
        )}
      </p>
      <BeforeAfter before={before} after={after} />
    </div>
  );
}
