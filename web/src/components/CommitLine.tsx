import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Link as Destination } from "../api/types";
import type { Focus } from "../diff/focus";
import { formatDate, shortId } from "../lib/format";
import { useLinks } from "../shell/links";
import { Badge } from "./Badge";

interface Commit {
  id: string;
  subject: string;
  author: string;
  date: number;
  release?: string | null;
}

interface Props {
  commit: Commit;
  focus?: Focus;
  /** Whether the keys `j` and `k` stop here. */
  stop?: boolean;
  /** More facts. */
  children?: ReactNode;
}

/** Prequel's own table cites commits by a short id, and no served repository need have them. */
function isOnlyCited({ id }: Commit): boolean {
  return id === shortId(id);
}

/** A commit's subject, leading to its diff, above its facts. */
export function CommitLine({ commit, focus, stop, children }: Props): ReactNode {
  const links = useLinks();
  return (
    <div className="stack close">
      {isOnlyCited(commit) ? (
        <strong className="wrap">{commit.subject}</strong>
      ) : (
        <Link className="title-link" href={links.commit(commit.id, focus)} data-stop={stop}>
          {commit.subject}
        </Link>
      )}
      <CommitFacts commit={commit}>{children}</CommitFacts>
    </div>
  );
}

export function CommitFacts(props: { commit: Commit; children?: ReactNode }): ReactNode {
  const { id, author, date, release } = props.commit;
  return (
    <div className="row muted small">
      {release && <Badge title="The first release with this commit">{release}</Badge>}
      <code>{shortId(id)}</code>
      {!isOnlyCited(props.commit) && (
        <>
          <span>{author}</span>
          <time>{formatDate(date)}</time>
        </>
      )}
      {props.children}
    </div>
  );
}

/** Links to other sites. Some come from commit messages, so only web addresses are followed. */
export function OutsideLinks({ links }: { links: Destination[] }): ReactNode {
  return links
    .filter(({ url }) => /^https?:\/\//i.test(url))
    .map(({ label, url }, position) => (
      <a key={position} href={url} title={url} target="_blank" rel="noreferrer">
        {label} <ExternalLink className="outside" />
      </a>
    ));
}
