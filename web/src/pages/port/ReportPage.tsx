import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight, Download } from "lucide-react";
import { useEffect, useMemo, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { SavedReport } from "../../api/types";
import { Badge } from "../../components/Badge";
import { CopyButton } from "../../components/CopyButton";
import { DeleteButton } from "../../components/DeleteButton";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { ErrorNotice, Warnings } from "../../components/Notice";
import { download } from "../../lib/download";
import { formatDate, plural } from "../../lib/format";
import { useTitle } from "../../lib/useTitle";
import { LinksContext, linksFor, useLinks } from "../../shell/links";
import { IssueCard, issueName } from "./IssueCard";
import { IgnoredWarnings, LostConfigs } from "./ReportNotes";

export function ReportPage({ id }: { id: string }): ReactNode {
  const saved = useQuery({
    queryKey: ["report", id],
    queryFn: () =>
      answerTo(api.GET("/api/v1/reports/{report}", { params: { path: { report: id } } })),
    // Whoever has the address can tick issues off.
    refetchOnWindowFocus: true,
  });
  useTitle(saved.data?.title ?? "Report");
  const repository = saved.data?.repository ?? "";
  const links = useMemo(() => linksFor(repository), [repository]);
  return (
    <LinksContext value={links}>
      <Loaded query={saved}>{(data) => <Report saved={data} />}</Loaded>
    </LinksContext>
  );
}

function Report({ saved }: { saved: SavedReport }): ReactNode {
  const { report, ticked } = saved;
  const { tick, error } = useTicking(saved.id);
  useEffect(() => {
    // The browser looked for the anchor before the report had loaded.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);
  return (
    <div className="stack">
      <Heading saved={saved} />
      <Warnings warnings={report.warnings} />
      <ErrorNotice error={error} />
      <div className={report.issues.length > 0 ? "with-sidebar" : undefined}>
        {report.issues.length > 0 && <Checklist saved={saved} />}
        <div className="stack">
          {report.issues.length === 0 && (
            <Empty title="Nothing in this log needs porting">
              <p>Check that it is the whole output of the build that failed.</p>
            </Empty>
          )}
          {report.issues.map((issue, position) => (
            <IssueCard
              key={position}
              id={anchorOf(position)}
              issue={issue}
              versions={report.versions}
              done={ticked.includes(position)}
              onTick={(done) => tick(position, done)}
            />
          ))}
          <LostConfigs configs={report.lost_configs} />
          <IgnoredWarnings ignored={report.ignored} />
        </div>
      </div>
    </div>
  );
}

function anchorOf(position: number): string {
  return `issue-${position + 1}`;
}

/** A tick shows at once, and is undone if the server refuses it. */
function useTicking(report: string) {
  const queryKey = ["report", report];
  const { mutate, error } = useMutation({
    scope: { id: report },
    mutationFn: ({ issue, done }: { issue: number; done: boolean }) => {
      const route = "/api/v1/reports/{report}/ticks/{issue}";
      const options = { params: { path: { report, issue } } };
      return answerTo(done ? api.PUT(route, options) : api.DELETE(route, options));
    },
    onError: (_, { issue, done }) => show(issue, !done),
  });
  function show(issue: number, done: boolean) {
    cache.setQueryData<SavedReport>(queryKey, (saved) => {
      const others = saved?.ticked.filter((other) => other !== issue) ?? [];
      return saved && { ...saved, ticked: done ? [...others, issue] : others };
    });
  }
  function tick(issue: number, done: boolean) {
    show(issue, done);
    mutate({ issue, done });
  }
  return { tick, error };
}

function Heading({ saved }: { saved: SavedReport }): ReactNode {
  const links = useLinks();
  const { versions, issues, message_count, patch } = saved.report;
  const { source, target } = versions;
  async function remove() {
    const params = { path: { report: saved.id } };
    await answerTo(api.DELETE("/api/v1/reports/{report}", { params }));
    navigate(links.page("/port"), { replace: true });
    cache.removeQueries({ queryKey: ["report", saved.id] });
  }
  return (
    <header className="page-heading">
      <div className="stack tight">
        <h1>{saved.title}</h1>
        <p className="row muted">
          <Badge tone="accent">
            {source.name} <ArrowRight className="outside" aria-label="to" /> {target.name}
          </Badge>
          {versions.direction === "backward" && <Badge tone="warn">backport</Badge>}
          {plural(issues.length, "issue")} from {plural(message_count, "compiler message")} ·{" "}
          {formatDate(saved.created)}
        </p>
        {[source, target].map(
          ({ name, chosen_because }, position) =>
            chosen_because && (
              <p key={position} className="muted small">
                {name} was chosen: {chosen_because}
              </p>
            ),
        )}
      </div>
      <div className="row">
        <DeleteButton what="report" remove={remove} />
        <CopyButton label="Copy link" text={location.origin + links.page(`/port/${saved.id}`)} />
        {patch?.diff && (
          <>
            <button className="button" onClick={() => download("port.cocci", patch.rules)}>
              <Download /> Rules
            </button>
            <button
              className="button primary"
              title="For git apply in the driver's folder"
              onClick={() => download("port.patch", patch.diff)}
            >
              <Download /> Patch
            </button>
          </>
        )}
      </div>
    </header>
  );
}

function Checklist({ saved }: { saved: SavedReport }): ReactNode {
  const { report, ticked } = saved;
  return (
    <nav className="stack tight sticky checklist" aria-label="Issues">
      <p className="muted small">
        {ticked.length} of {report.issues.length} done
      </p>
      <progress value={ticked.length} max={report.issues.length} aria-label="Issues done" />
      <ol className="menu">
        {report.issues.map((issue, position) => (
          <li key={position} data-done={ticked.includes(position)}>
            <a href={`#${anchorOf(position)}`} title={issue.summary}>
              <span className="muted small">{position + 1}</span>
              <code className="truncate grow">{issueName(issue)}</code>
              {issue.fix?.status === "refused" && <Badge tone="warn">no patch</Badge>}
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}
