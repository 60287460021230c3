import { useState, type ReactNode } from "react";
import { Redirect } from "wouter";
import { answerTo, api } from "../../api/client";
import { useJob } from "../../api/jobs";
import type { PortOptions, SavedReport } from "../../api/types";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { Fold } from "../../components/Fold";
import { Form } from "../../components/Form";
import { JobStatus } from "../../components/JobStatus";
import { ErrorNotice } from "../../components/Notice";
import { FIELDS } from "../../lib/wording";
import { useLinks } from "../../shell/links";
import { HistoryHint } from "./HistoryHint";
import { VersionField } from "./VersionField";

/** Ports a report's driver between other versions, and goes to the new report. */
export function RunAgain(props: { saved: SavedReport; options: PortOptions }): ReactNode {
  const { saved, options } = props;
  const links = useLinks();
  const used: [string, string] = [
    options.from_revision ?? saved.source,
    options.to_revision ?? saved.target,
  ];
  const [from, setFrom] = useState(used[0]);
  const [to, setTo] = useState(used[1]);
  const [job, setJob] = useState<string | null>(null);
  const followed = useJob(job);
  const start = useAction({
    async mutationFn([from_revision, to_revision]: [string, string]) {
      const params = { path: { report: saved.id } };
      const body = { from_revision, to_revision };
      setJob((await answerTo(api.POST("/api/v1/reports/{report}/reruns", { params, body }))).id);
    },
  });
  const report = followed.data?.job.result.report;
  if (report) return <Redirect to={links.page(`/port/${report}`)} />;
  return (
    <>
      <HistoryHint versions={used} onUse={start.run} />
      <Fold summary="Run again with other versions">
        <Form className="fields" onSubmit={() => start.run([from, to])}>
          <VersionField
            label={FIELDS["--from"]}
            automatic="Choose for me"
            value={from}
            onChange={setFrom}
          />
          <VersionField
            label={FIELDS["--to"]}
            automatic="From the log"
            value={to}
            onChange={setTo}
          />
          <ActionButton className="button" disabled={start.isPending || followed.isFetching}>
            Run again
          </ActionButton>
        </Form>
      </Fold>
      <ErrorNotice error={start.error} />
      <JobStatus followed={followed} />
    </>
  );
}
