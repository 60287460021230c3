import { skipToken, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answerTo, api } from "../../api/client";
import type { Timeline as SymbolHistory } from "../../api/types";
import { UpDownColumns } from "../../charts/UpDownColumns";
import { Badge } from "../../components/Badge";
import { OutsideLinks } from "../../components/CommitLine";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Warnings } from "../../components/Notice";
import { Complaint } from "../../components/Prose";
import { SearchBox } from "../../components/SearchBox";
import { Section } from "../../components/Section";
import { Timeline } from "../../components/Timeline";
import { qualified } from "../../lib/format";
import { Part } from "../../lib/parts";
import { pushParams, useParams } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { useLinks } from "../../shell/links";
import { Holders, Standing } from "./Standing";

export function SymbolPage(): ReactNode {
  const { repository } = useLinks();
  const name = useParams().get("name") ?? "";
  const params = { path: { repository }, query: { name } };
  const timeline = useQuery({
    queryKey: ["symbol", params],
    queryFn: name
      ? ({ signal }) =>
          answerTo(api.GET("/api/v1/repositories/{repository}/symbol", { params, signal }))
      : skipToken,
  });
  useTitle(name || "Symbol");
  return (
    <div className="stack loose reading-width">
      {!name && <h1 className="visually-hidden">Symbol</h1>}
      <SearchBox
        label="Symbol"
        placeholder="A function, macro, type, struct.member, header or CONFIG_ symbol"
        value={name}
        completes={/\w+$/}
        onSearch={(chosen) => pushParams({ name: chosen })}
      />
      {name ? (
        <Loaded query={timeline}>
          {(data) => (
            <Part name={name}>
              <History timeline={data} />
            </Part>
          )}
        </Loaded>
      ) : (
        <Empty title="The history of a name">
          <p>
            When it appeared, each change of its signature, header or export, when it went, and what
            replaced it. Any identifier in a diff also leads here.
          </p>
        </Empty>
      )}
    </div>
  );
}

function History({ timeline }: { timeline: SymbolHistory }): ReactNode {
  const { symbol, container, declared, events, usage } = timeline;
  if (declared.length + events.length + usage.length === 0) return <Unknown timeline={timeline} />;
  const members = [...declared, ...events].filter(({ kind }) => kind === "member");
  if (new Set(members.map((member) => member.container)).size > 1) {
    return <Holders timeline={timeline} />;
  }
  return (
    <>
      <Heading timeline={timeline} />
      <Warnings warnings={timeline.warnings} />
      <Standing timeline={timeline} />
      <Usage timeline={timeline} />
      <Section title="Timeline, newest first">
        {events.length === 0 && (
          <p className="muted">
            No header in the indexed history changes a declaration of {qualified(container, symbol)}
            .
          </p>
        )}
        <Timeline events={events.toReversed()} stops />
      </Section>
    </>
  );
}

function Heading({ timeline }: { timeline: SymbolHistory }): ReactNode {
  const links = useLinks();
  const { symbol, container, state, removal } = timeline;
  return (
    <header className="stack tight">
      <div className="row">
        <h1>
          <code>{qualified(container, symbol)}</code>
        </h1>
        {state === "removed" && (
          <Badge tone="bad">removed{removal?.release && ` in ${removal.release}`}</Badge>
        )}
      </div>
      <p className="row facts small">
        {/^\w+$/.test(symbol) && (
          <>
            <Link href={links.search(searchFor("added", timeline))}>Commits that add it</Link>
            <Link href={links.search(searchFor("removed", timeline))}>Commits that remove it</Link>
          </>
        )}
        <OutsideLinks links={timeline.links} />
      </p>
    </header>
  );
}

/** The search for the commits that the chart counts. A member counts only near its struct. */
function searchFor(side: "added" | "removed", { symbol, container }: SymbolHistory): string {
  return `${side}:${symbol}${container ? ` near:${container}` : ""}`;
}

function Usage({ timeline }: { timeline: SymbolHistory }): ReactNode {
  const links = useLinks();
  const { symbol, container, declared, usage, events } = timeline;
  if (usage.length === 0) return null;
  const changedIn = new Set(events.map((event) => event.commit.release));
  const columns = usage.map(({ release, adding_commits, removing_commits }) => {
    const label = release ?? "unreleased";
    const href = (side: "added" | "removed") =>
      links.search(`${searchFor(side, timeline)} release:${label}`);
    return {
      label,
      added: { count: adding_commits, href: href("added") },
      removed: { count: removing_commits, href: href("removed") },
      marked: changedIn.has(release),
    };
  });
  const isMember = [...declared, ...events].some(({ kind }) => kind === "member");
  return (
    <Section title="Commits that add or remove it, by release">
      <div className="card card-body stack tight">
        <UpDownColumns columns={columns} noun="commit" markName="Declaration changed" />
        {isMember && (
          <p className="muted small">
            {container
              ? `Counted where the changed function or declaration names ${container}.`
              : `This counts every identifier ${symbol}. Name a struct, as in name.${symbol}, for its member alone.`}
          </p>
        )}
      </div>
    </Section>
  );
}

function Unknown({ timeline }: { timeline: SymbolHistory }): ReactNode {
  const name = qualified(timeline.container, timeline.symbol);
  return (
    <Empty title={`The indexed history has no ${name}`}>
      <p>Names are matched whole, and case counts.</p>
      {timeline.warnings.map((warning) => (
        <p key={warning}>
          <Complaint text={warning} />
        </p>
      ))}
      <Link href={useLinks().search(timeline.symbol)}>Search commit messages for it</Link>
    </Empty>
  );
}
