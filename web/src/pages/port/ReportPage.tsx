import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useEffect, useMemo, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { SavedReport } from "../../api/types";
import { Badge } from "../../components/Badge";
import { CopyButton } from "../../components/CopyButton";
import { DeleteButton } from "../../components/DeleteButton";
import { DownloadButton } from "../../components/DownloadButton";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { ErrorNotice, Notice, Warnings } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { formatTime, plural } from "../../lib/format";
import { replaceParams } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { LinksContext, linksFor, useLinks } from "../../shell/links";
import { forEdition } from "./editions";
import { IssueCard, issueName, StandingBadge } from "./IssueCard";
import { IgnoredWarnings, LostConfigs } from "./ReportNotes";
import { ReportSummary } from "./ReportSummary";
import { RunAgain } from "./RunAgain";
import { Series } from "./Series";
import { inReadingOrder } from "./standing";
import { useChoosing } from "./useChoosing";
import { useTicking } from "./useTicking";

export function ReportPage({ id }: { id: string }): ReactNode {
  const saved = useQuery({
    queryKey: ["report", id],
    queryFn: () =>
      answerTo(api.GET("/api/v1/reports/{report}", { params: { path: { report: id } } })),
    // Whoever has the address can tick issues off and make choices.
    staleTime: 0,
    refetchOnWindowFocus: true,
    refetchInterval: (query) => query.state.data?.is_changing === true && 1000,
  });
  useTitle(saved.data?.title ?? "Report");
  const repository = saved.data?.repository ?? "";
  const links = useMemo(() => linksFor(repository), [repository]);
  const inHeader = useLinks().repository;
  useEffect(() => {
    if (repository && repository !== inHeader) replaceParams({ repo: repository });
  }, [repository, inHeader]);
  return (
    <LinksContext value={links}>
      <Loaded query={saved}>{(data) => <Report saved={data} />}</Loaded>
    </LinksContext>
  );
}

function Report({ saved }: { saved: SavedReport }): ReactNode {
  const { report, ticked } = saved;
  const { tick, errors, outdated } = useTicking(saved);
  const choosing = useChoosing(saved);
  const isChanging = saved.is_changing || choosing?.isPending === true;
  const hasHistory = (report.evidence?.level ?? "history") === "history";
  useEffect(() => {
    // The browser looked for the anchor before the report had loaded.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);
  return (
    <div className="stack">
      <Heading saved={saved} isChanging={isChanging} />
      {saved.is_changing && !choosing?.isPending && (
        <Notice tone="accent">A choice is being made. This page will show the new patch.</Notice>
      )}
      {outdated && (
        <div className="pinned">
          <ErrorNotice error={outdated} />
        </div>
      )}
      {report.patch && report.issues.length > 0 && (
        <ReportSummary report={report} patch={report.patch}>
          <Series saved={saved} isChanging={isChanging} />
        </ReportSummary>
      )}
      {saved.options && <RunAgain saved={saved} options={saved.options} />}
      <Warnings warnings={report.warnings} />
      <div className={report.issues.length > 0 ? "with-sidebar" : undefined}>
        {report.issues.length > 0 && <Checklist saved={saved} />}
        <div className="stack">
          {report.issues.length === 0 && (
            <Empty title="Nothing was found to port">
              <p>If you sent a log, check that it is the whole output of the build that failed.</p>
            </Empty>
          )}
          {inReadingOrder(report.issues).map(([position, issue]) => (
            <IssueCard
              key={position}
              id={anchorOf(position)}
              issue={issue}
              versions={report.versions}
              done={ticked.includes(position)}
              tickError={errors[position]}
              choosing={choosing}
              hasHistory={hasHistory}
              hasLog={report.message_count > 0}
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

function Heading({ saved, isChanging }: { saved: SavedReport; isChanging: boolean }): ReactNode {
  const links = useLinks();
  const { versions, issues, message_count, patch } = saved.report;
  const { source, target } = versions;
  const params = { path: { report: saved.id } };
  function fetchPatch() {
    const query = { edition: saved.edition };
    const options = { params: { ...params, query }, parseAs: "blob" } as const;
    return forEdition(saved.id, answerTo(api.GET("/api/v1/reports/{report}/patch", options)));
  }
  async function remove() {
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
          {plural(issues.length, "issue")} from{" "}
          {message_count > 0 ? plural(message_count, "compiler message") : "the source"} ·{" "}
          <time>{formatTime(new Date(saved.created * 1000))}</time>
        </p>
        {[source, target].map(
          ({ name, chosen_because }, position) =>
            chosen_because && (
              <p key={position} className="muted small">
                {name} was chosen: <Prose text={chosen_because} />
              </p>
            ),
        )}
      </div>
      <div className="row">
        <DeleteButton what="report" remove={remove} />
        <CopyButton label="Copy link" text={location.origin + links.page(`/port/${saved.id}`)} />
        {patch?.diff && (
          <>
            <DownloadButton
              label="Rules"
              fileName="port.cocci"
              disabled={isChanging}
              content={() => Promise.resolve(patch.rules)}
            />
            <DownloadButton
              className="button primary"
              label="Patch"
              title="For git apply in the driver's folder"
              fileName="port.patch"
              disabled={isChanging}
              content={fetchPatch}
            />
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
        {inReadingOrder(report.issues).map(([position, issue], rank) => (
          <li key={position} data-done={ticked.includes(position)}>
            <a href={`#${anchorOf(position)}`}>
              <span className="muted small">{rank + 1}</span>
              <code className="grow">{issueName(issue)}</code>
              <StandingBadge issue={issue} />
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}
