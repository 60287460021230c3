import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { answerTo, api } from "../../api/client";
import { isActive, useJob } from "../../api/jobs";
import { Badge } from "../../components/Badge";
import { JobStatus } from "../../components/JobStatus";
import { formatDate } from "../../lib/format";
import { pushParams, useParams } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { linksFor, useLinks } from "../../shell/links";
import { IssueCard } from "./IssueCard";
import { PortForm } from "./PortForm";
import "./port.css";

/** Takes a build log, shows its issues as they are solved, and ends at the saved report. */
export function PortPage(): ReactNode {
  useTitle("Port a driver");
  const links = useLinks();
  const followed = useJob(useParams().get("job"));
  const { job, issues = [] } = followed.data ?? {};
  const running = followed.isFetching || (!followed.error && isActive(job));
  if (job?.result.report) return <Redirect replace to={links.page(`/port/${job.result.report}`)} />;
  return (
    <div className="stack loose reading-width">
      <div className="stack tight">
        <h1>Port a driver</h1>
        <p className="muted">
          From a failed build to each root cause, the commit that changed the API, and the fix.
        </p>
      </div>
      <JobStatus followed={followed} />
      {/* Hidden, not removed: after a failure, the log and the files are still there. */}
      <div hidden={running}>
        <PortForm key={links.repository} onStart={(started) => pushParams({ job: started })} />
      </div>
      {issues.map((issue, position) => (
        <IssueCard key={position} issue={issue} />
      ))}
      {!running && <RecentReports />}
    </div>
  );
}

function RecentReports(): ReactNode {
  const { data: reports } = useQuery({
    queryKey: ["reports"],
    queryFn: () => answerTo(api.GET("/api/v1/reports")),
    staleTime: 0,
  });
  if (!reports?.length) return null;
  return (
    <section className="stack tight">
      <h2 className="section-title">Recent reports</h2>
      <ul className="card divided">
        {reports.map(({ id, title, repository, created, ticked, issue_count }) => (
          <li key={id} className="row">
            <Link
              className="title-link grow"
              href={linksFor(repository).page(`/port/${id}`)}
              data-stop
            >
              {title}
            </Link>
            <span className="muted small">
              {repository} · {formatDate(created)}
            </span>
            <Badge tone={ticked.length === issue_count ? "good" : undefined}>
              {ticked.length} of {issue_count} done
            </Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}
