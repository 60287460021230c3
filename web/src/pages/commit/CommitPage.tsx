import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { CommitDetail } from "../../api/types";
import { CommitFacts, OutsideLinks } from "../../components/CommitLine";
import { CopyButton } from "../../components/CopyButton";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { shortId } from "../../lib/format";
import { useTitle } from "../../lib/useTitle";
import { useLinks } from "../../shell/links";
import { Changes } from "./Changes";
import { Message } from "./Message";
import { commitQuery } from "./queries";
import "./commit.css";

export function CommitPage({ id }: { id: string }): ReactNode {
  const { repository } = useLinks();
  const commit = useQuery(commitQuery(repository, id));
  useTitle(commit.data?.subject ?? "Commit");
  return (
    <Loaded query={commit}>
      {(data) => (
        <div className="stack">
          <Heading commit={data} />
          {data.body && <Message text={data.body} />}
          {data.files.length > 0 ? (
            <Changes commit={data} />
          ) : (
            <Empty title={data.parents.length > 1 ? "A merge" : "No file changed"}>
              {data.parents.length > 1 && <p>Its changes are in the commits that it merges.</p>}
            </Empty>
          )}
        </div>
      )}
    </Loaded>
  );
}

function Heading({ commit }: { commit: CommitDetail }): ReactNode {
  const links = useLinks();
  const { id, subject, url, parents } = commit;
  const others = commit.links.filter((link) => link.url !== url);
  return (
    <header className="page-heading">
      <div className="stack tight">
        <h1>{subject}</h1>
        <CommitFacts commit={commit}>
          {parents.map((parent) => (
            <span key={parent}>
              parent{" "}
              <Link href={links.commit(parent)}>
                <code>{shortId(parent)}</code>
              </Link>
            </span>
          ))}
          <OutsideLinks links={url ? [{ label: "Upstream", url }, ...others] : others} />
        </CommitFacts>
      </div>
      <CopyButton label="Copy reference" text={`${shortId(id)} ("${subject}")`} />
    </header>
  );
}
