import { useState, type ReactNode } from "react";
import { Redirect } from "wouter";
import { answerTo, api } from "../../api/client";
import { useJob } from "../../api/jobs";
import type { SavedReport } from "../../api/types";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { Form } from "../../components/Form";
import { JobStatus } from "../../components/JobStatus";
import { ErrorNotice } from "../../components/Notice";
import { FIELDS } from "../../lib/wording";
import { useLinks } from "../../shell/links";
import { VersionField } from "./VersionField";

/** Ports a report's log and driver between other versions, and goes to the new report. */
export function RunAgain({ saved }: { saved: SavedReport }): ReactNode {
  const links = useLinks();
  const [from, setFrom] = useState(saved.options?.from_revision ?? saved.source);
  const [to, setTo] = useState(saved.options?.to_revision ?? saved.target);
  const [job, setJob] = useState<string | null>(null);
  const followed = useJob(job);
  const start = useAction({
    async mutationFn() {
      const params = { path: { report: saved.id } };
      const body = { from_revision: from, to_revision: to };
      setJob((await answerTo(api.POST("/api/v1/reports/{report}/reruns", { params, body }))).id);
    },
  });
  const report = followed.data?.job.result.report;
  if (report) return <Redirect to={links.page(`/port/${report}`)} />;
  return (
    <Form className="stack" onSubmit={() => start.run()}>
      <div className="fields">
        <VersionField
          label={FIELDS["--from"]}
          automatic="Choose for me"
          value={from}
          onChange={setFrom}
        />
        <VersionField label={FIELDS["--to"]} automatic="From the log" value={to} onChange={setTo} />
        <ActionButton className="button" disabled={start.isPending || followed.isFetching}>
          Run again
        </ActionButton>
      </div>
      <ErrorNotice error={start.error} />
      <JobStatus followed={followed} />
    </Form>
  );
}
