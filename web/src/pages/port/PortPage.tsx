import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { isActive, useJob } from "../../api/jobs";
import { JobStatus } from "../../components/JobStatus";
import { pushParams, useParams } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { useLinks } from "../../shell/links";
import { Forecast } from "./Forecast";
import { IssueCard } from "./IssueCard";
import { PortForm } from "./PortForm";
import { ReportList } from "./ReportList";
import "./port.css";

function follow(job: string): void {
  // A large upload can outlast the user's stay on the page.
  if (location.pathname === "/port") pushParams({ job });
}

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
      {job?.result.check && (
        <Forecast
          job={job.id}
          title={job.result.title ?? ""}
          report={job.result.check}
          onStart={follow}
        />
      )}
      {!running && <PortForm onStart={follow} />}
      {issues.map((issue, position) => (
        <IssueCard key={position} issue={issue} />
      ))}
      {!running && <ReportList />}
    </div>
  );
}
