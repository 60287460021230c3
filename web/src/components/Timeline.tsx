import type { ReactNode } from "react";
import type { Event } from "../api/types";
import { BeforeAfter } from "../diff/Hunks";
import { qualified } from "../lib/format";
import { Badge, type Tone } from "./Badge";
import { CommitLine } from "./CommitLine";
import { Some } from "./Some";
import { SymbolLink } from "./SymbolLink";
import "./timeline.css";

const TONES: Record<Event["change"], Tone> = {
  added: "good",
  changed: "warn",
  moved: "accent",
  removed: "bad",
};

/** Changes to declarations, under the commits that made them. */
export function Timeline({ events, stops }: { events: Event[]; stops?: boolean }): ReactNode {
  return (
    <Some items={byCommit(events)} first={30} noun="commit" name={stops ? "timeline" : undefined}>
      {(commits) => (
        <ol className="timeline">
          {commits.map((changes) => {
            const [{ commit, change, name }] = changes;
            const files = [...new Set(changes.map(({ path }) => path))];
            return (
              <li key={commit.id} className="stack tight" data-tone={TONES[change]}>
                <CommitLine commit={commit} focus={{ files, words: [name] }} stop={stops} />
                <Some items={changes} first={3} noun="change">
                  {(shown) =>
                    shown.map((event, position) => <Change key={position} event={event} />)
                  }
                </Some>
              </li>
            );
          })}
        </ol>
      )}
    </Some>
  );
}

function byCommit(events: Event[]): [Event, ...Event[]][] {
  const groups = new Map<string, [Event, ...Event[]]>();
  for (const event of events) {
    const group = groups.get(event.commit.id);
    if (group) group.push(event);
    else groups.set(event.commit.id, [event]);
  }
  return [...groups.values()];
}

function Change({ event }: { event: Event }): ReactNode {
  const { change, kind, name, container, path, old_path, before, after, replaced_by } = event;
  const moved = old_path !== null && old_path !== path;
  return (
    <>
      <p className="small">
        <Badge tone={TONES[change]}>{change}</Badge> {kind}{" "}
        <code>{qualified(container, name)}</code>{" "}
        <span className="muted">
          {moved ? "from" : "in"} <code>{moved ? `${old_path} → ${path}` : path}</code>
        </span>
        {replaced_by && (
          <>
            , replaced by <SymbolLink name={replaced_by} />
          </>
        )}
      </p>
      <BeforeAfter before={before} after={after} />
    </>
  );
}
