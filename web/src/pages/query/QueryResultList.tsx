import type { ReactNode } from "react";
import type { FileMatch, QueryCommit, QueryRequest, QueryResults } from "../../api/types";
import { Badge } from "../../components/Badge";
import { CommitLine } from "../../components/CommitLine";
import { Empty } from "../../components/Empty";
import { Warnings } from "../../components/Notice";
import { Complaint } from "../../components/Prose";
import { Segmented } from "../../components/Segmented";
import { Some } from "../../components/Some";
import { FileHunks } from "../../diff/FileHunks";
import { firstChange } from "../../diff/focus";
import { plural } from "../../lib/format";
import { Part } from "../../lib/parts";
import { pushParams } from "../../lib/url";
import { useLinks } from "../../shell/links";
import { FIRST_LIMIT, LAST_LIMIT, RANKS } from "./request";

interface Props {
  results: QueryResults;
  request: Required<QueryRequest>;
}

export function QueryResultList({ results, request }: Props): ReactNode {
  const { commits, more, why_empty, warnings } = results;
  const nextLimit = Math.min(request.limit * 5, LAST_LIMIT);
  return (
    <>
      <Warnings warnings={warnings} />
      {commits.length === 0 ? (
        <Empty title="No commit matches">
          {why_empty && (
            <p>
              <Complaint text={why_empty} />
            </p>
          )}
        </Empty>
      ) : (
        <>
          <div className="row">
            <strong role="status">
              {more && "The best "}
              {plural(commits.length, "commit")}
            </strong>
            {more && request.limit < nextLimit && (
              <button
                className="link-button small"
                onClick={() => pushParams({ limit: nextLimit })}
              >
                Find up to {nextLimit}
              </button>
            )}
            <span className="grow" />
            <Segmented
              label="Ranking"
              options={RANKS}
              value={request.rank}
              onChange={(rank) => pushParams({ rank })}
            />
          </div>
          <Some items={commits} first={FIRST_LIMIT * 5} name="results">
            {(shown) => (
              <ol className="stack loose" aria-label="Commits">
                {shown.map((commit) => (
                  <Part key={commit.id} name={commit.id}>
                    <Result commit={commit} />
                  </Part>
                ))}
              </ol>
            )}
          </Some>
        </>
      )}
    </>
  );
}

function Result({ commit }: { commit: QueryCommit }): ReactNode {
  const links = useLinks();
  const { id, files, matches, score } = commit;
  const isGuess = matches.some(({ sites }) => sites.some((site) => !site.types_known));
  return (
    <li className="stack tight">
      <CommitLine commit={commit} focus={{ files, words: [], line: lineOf(matches[0]) }} stop>
        <span>score {score.toFixed(2)}</span>
        {isGuess && (
          <Badge tone="warn" title="A type that the query names could not be worked out">
            types unsure
          </Badge>
        )}
      </CommitLine>
      <Some items={matches} first={1} noun="file">
        {(shown) =>
          shown.map((match) => (
            <FileHunks
              key={match.path}
              path={match.path}
              hunks={match.hunks}
              href={links.commit(id, { files: [match.path], words: [], line: lineOf(match) })}
            />
          ))
        }
      </Some>
    </li>
  );
}

/** The first line under a `-` or `+` of the query. */
function lineOf(match: FileMatch | undefined): string | undefined {
  const site = match?.sites[0];
  const [removed, added] = [site?.before?.marks[0], site?.after?.marks[0]];
  if (removed) return `L${removed.line}`;
  return added ? `R${added.line}` : firstChange(match?.hunks[0]);
}
