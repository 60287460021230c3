import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { cache } from "../../api/cache";
import { JobStatus } from "../../components/JobStatus";
import { Loaded } from "../../components/Loaded";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Table } from "../../components/Table";
import { Tabs } from "../../components/Tabs";
import { useTitle } from "../../lib/useTitle";
import { FindingSearch } from "./FindingSearch";
import { rulesQuery, scansQuery } from "./queries";
import { ScanForm, useScanDraft } from "./ScanForm";
import { ScanList } from "./ScanList";
import { Severity } from "./Severity";
import { Trends } from "./Trends";
import { useScanJob } from "./useScanJob";
import "./audit.css";

export function AuditPage(): ReactNode {
  useTitle("Audit");
  const { followed, isAwaited, follow } = useScanJob();
  const scan = followed.data?.job.result.scan;
  return (
    <div className="stack audit">
      <div className="stack tight">
        <h1>Audit</h1>
        <p className="muted">How C and C++ sources use sockets and TLS, and what they get wrong.</p>
      </div>
      <JobStatus followed={followed} />
      {scan !== undefined && <Finished scan={scan} isAwaited={isAwaited} />}
      <Tabs
        views={{
          scans: (
            <div className="stack loose">
              <ScanForm isBusy={followed.isFetching} onStart={follow} />
              <ScanList />
            </div>
          ),
          findings: <FindingSearch />,
          trends: <Trends />,
          rules: <Rules />,
        }}
      />
    </div>
  );
}

/** Goes to a scan that was waited for. Of any other it tells once. */
function Finished(props: { scan: number; isAwaited: boolean }): ReactNode {
  const [draft, setDraft] = useScanDraft();
  const clearForm = useEffectEvent(() => {
    if (draft.isSent) setDraft(undefined);
  });
  useEffect(() => {
    clearForm();
    void cache.invalidateQueries({ queryKey: scansQuery.queryKey });
  }, []);
  const href = `/audit/${props.scan}`;
  if (props.isAwaited) return <Redirect replace to={href} />;
  return (
    <Notice tone="accent">
      The scan is done. <Link href={href}>Open it</Link>
    </Notice>
  );
}

function Rules(): ReactNode {
  return (
    <Loaded query={useQuery(rulesQuery)}>
      {(rules) => (
        <Table
          noun="rule"
          rows={rules}
          columns={{
            Rule: ({ id }) => (
              <Link href={`/audit/rules/${id}`} data-stop>
                <code>{id}</code>
              </Link>
            ),
            Finds: (rule) => <Prose text={rule.title} />,
            Severity: (rule) => <Severity level={rule.severity} />,
          }}
        />
      )}
    </Loaded>
  );
}
