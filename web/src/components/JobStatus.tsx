import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { cancelJob, isActive, type Followed } from "../api/jobs";
import type { Job } from "../api/types";
import { capitalised, formatCount } from "../lib/format";
import { ErrorNotice, Notice } from "./Notice";
import { Complaint } from "./Prose";

/** A job's progress, with a way to cancel it, or why it ended without a result. */
export function JobStatus({ followed }: { followed: UseQueryResult<Followed> }): ReactNode {
  const job = followed.data?.job;
  if (followed.error) return <ErrorNotice error={followed.error} />;
  if (job?.error)
    return (
      <Notice tone="bad">
        <Complaint text={job.error} />
      </Notice>
    );
  if (job?.state === "cancelled") return <Notice tone="warn">Cancelled.</Notice>;
  if (!job || !isActive(job)) return null;
  return (
    <Progress job={job}>
      <button type="button" className="button" onClick={() => void cancelJob(job.id)}>
        Cancel
      </button>
    </Progress>
  );
}

export function Progress(props: { job: Job; title?: string; children?: ReactNode }): ReactNode {
  const { stage, done, total } = props.job.progress;
  const doing = props.job.state === "waiting" ? "waiting for other jobs" : stage || "starting";
  return (
    <div className="notice progress row" data-tone="accent">
      <LoaderCircle className="spinner" />
      <span className="grow" role="status">
        {props.title && <strong>{props.title} </strong>}
        {capitalised(doing)}…
      </span>
      {total > 0 && (
        <>
          <span className="muted small">
            {formatCount(done)} of {formatCount(total)}
          </span>
          <progress value={done} max={total} aria-label={doing} />
        </>
      )}
      {props.children}
    </div>
  );
}
