import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Issue, PortIssue, Versions } from "../../api/types";
import { Code } from "../../code/Code";
import { Badge } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Notice } from "../../components/Notice";
import { Complaint, Prose } from "../../components/Prose";
import { plural, qualified } from "../../lib/format";
import { Part } from "../../lib/parts";
import { useLinks } from "../../shell/links";
import { ApiChange } from "./ApiChange";
import { Examples } from "./Examples";
import { FixDetail } from "./FixDetail";
import { Locations } from "./Locations";
import { STANDINGS, standingOf } from "./standing";
import type { Choosing } from "./useChoosing";

interface Props {
  issue: PortIssue;
  /** These come with the saved report. */
  id?: string;
  versions?: Versions;
  done?: boolean;
  onTick?: (done: boolean) => void;
  tickError?: Error;
  choosing?: Choosing;
  /** Whether commits were searched for examples. */
  hasHistory?: boolean;
  /** Without a log the messages were only foreseen, and no compiler wrote them. */
  hasLog?: boolean;
}

export function issueName({ container, symbol, kind }: Issue): string {
  return symbol ? qualified(container, symbol) : kind;
}

/** One root cause. Ticked off, it folds down to its heading. */
export function IssueCard(props: Props): ReactNode {
  const {
    issue,
    id,
    versions,
    done = false,
    onTick,
    tickError,
    choosing,
    hasHistory,
    hasLog,
  } = props;
  const name = issueName(issue);
  const isSilent = issue.messages.length === 0;
  return (
    <article id={id} className="card issue" data-done={done} aria-label={name}>
      <header className="card-header row">
        <div className="issue-name">
          {onTick && (
            <input
              type="checkbox"
              aria-label={`${name} is done`}
              checked={done}
              onChange={(event) => onTick(event.target.checked)}
              data-stop
            />
          )}
          <h2>
            <code>{name}</code>
          </h2>
        </div>
        <Badge>{issue.kind}</Badge>
        {isSilent && (
          <Badge tone="warn" title="No compiler reports this">
            breaks silently
          </Badge>
        )}
        <StandingBadge issue={issue} />
        <span className="subsystem grow truncate wide-only">{issue.subsystem}</span>
      </header>
      {tickError && (
        <Notice tone="bad">
          Your change was not saved. <Complaint text={tickError.message} />
        </Notice>
      )}
      {!done && (
        <Part name={`${issue.kind} ${name} ${issue.locations[0]?.line ?? ""}`}>
          <div className="card-body stack">
            <div className="stack tight">
              <p>
                <Prose text={issue.summary} />
              </p>
              <Locations locations={issue.locations} />
            </div>
            {issue.details.advice && (
              <Notice tone="accent">
                <Prose text={issue.details.advice} />
              </Notice>
            )}
            <ApiChange issue={issue} />
            {issue.fix && <FixDetail fix={issue.fix} choosing={choosing} />}
            {(hasHistory || issue.commits.length > 0) && (
              <Examples issue={issue} isBackport={versions?.direction === "backward"} />
            )}
            <div className="stack tight">
              {hasLog && !isSilent && <Messages issue={issue} />}
              {hasHistory && issue.query && <QueryText query={issue.query} versions={versions} />}
            </div>
          </div>
        </Part>
      )}
    </article>
  );
}

export function StandingBadge({ issue: { fix } }: { issue: PortIssue }): ReactNode {
  if (!fix) return null;
  const { label, tone } = STANDINGS[standingOf(fix)];
  return <Badge tone={tone}>{label}</Badge>;
}

function Messages({ issue }: { issue: PortIssue }): ReactNode {
  const { messages, messages_omitted } = issue;
  return (
    <Fold summary={`Explains ${plural(messages.length + messages_omitted, "compiler message")}`}>
      {messages.map(({ role, severity, file, line, text, log_line }, position) => (
        <p key={position} className="small" title={`Line ${log_line} of the log`}>
          <Badge tone={role === "cause" ? "bad" : undefined}>{role}</Badge>{" "}
          <code>
            <span className="muted">{[file, line, ` ${severity}`].filter(Boolean).join(":")}:</span>{" "}
            {text}
          </code>
        </p>
      ))}
      {messages_omitted > 0 && <p className="muted small">and {messages_omitted} more</p>}
    </Fold>
  );
}

function QueryText({ query, versions }: { query: string; versions?: Versions }): ReactNode {
  const ends = versions ? [versions.source.name, versions.target.name] : [];
  const range = (versions?.direction === "backward" ? ends.reverse() : ends).join("..");
  return (
    <Fold summary="The query behind the examples">
      <div className="card">
        <Code text={query} />
      </div>
      <Link className="small" href={useLinks().page("/query", { q: query, range })}>
        Open it in the editor, with all its results
      </Link>
    </Fold>
  );
}
