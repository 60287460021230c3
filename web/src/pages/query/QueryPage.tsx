import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import { cancelJob, useJobFrom } from "../../api/jobs";
import { Empty } from "../../components/Empty";
import { JobStatus } from "../../components/JobStatus";
import { Notice } from "../../components/Notice";
import { pushParams, useParams, withParams } from "../../lib/url";
import { useKept } from "../../lib/useKept";
import { useTitle } from "../../lib/useTitle";
import { useLinks } from "../../shell/links";
import { QueryForm } from "./QueryForm";
import { QueryResultList } from "./QueryResultList";
import { draftOf, requestOf } from "./request";
import "./query.css";

/** Runs the query in the address. The form changes the address. */
export function QueryPage(): ReactNode {
  useTitle("Query");
  const { repository } = useLinks();
  const params = useParams();
  const body = requestOf(params);
  async function start(signal: AbortSignal) {
    const options = { params: { path: { repository } }, body };
    const job = await answerTo(api.POST("/api/v1/repositories/{repository}/queries", options));
    // Results are kept nowhere else, so a query that nobody watches is wasted work.
    if (signal.aborted) void cancelJob(job.id);
    else signal.addEventListener("abort", () => void cancelJob(job.id));
    return job.id;
  }
  const followed = useJobFrom(["query", repository, body], body.query ? start : null);
  const results = followed.data?.job.result.query;

  // Each query in the address has its own edits, so Back and Forward find them again.
  const lastRun = draftOf(params);
  const [draft, setDraft] = useKept(`query ${JSON.stringify(lastRun)}`, lastRun);
  const isEdited = withParams(draft) !== withParams(lastRun);

  function run() {
    if (!draft.q.trim()) return;
    if (isEdited) pushParams({ ...draft, limit: null });
    else void followed.refetch({ cancelRefetch: false });
    setDraft(undefined);
  }

  return (
    <div className="with-sidebar query">
      <QueryForm draft={draft} onChange={setDraft} onRun={run} />
      <div className="stack">
        {isEdited && body.query && (
          <Notice tone="warn">
            These are the results of the query before your edits.{" "}
            <button className="link-button" onClick={() => setDraft(undefined)}>
              Undo the edits
            </button>
          </Notice>
        )}
        <JobStatus followed={followed} />
        {results && <QueryResultList results={results} request={body} />}
        {!body.query && <Introduction />}
      </div>
    </div>
  );
}

function Introduction(): ReactNode {
  return (
    <Empty title="Describe a change, and find the commits that made it">
      <p>
        A query is C with metavariables, as in Coccinelle. Code marked <code>-</code> must have been
        removed, and code marked <code>+</code> added.
      </p>
    </Empty>
  );
}
