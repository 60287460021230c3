import { useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answerTo, api } from "../../api/client";
import type { ReportEntry } from "../../api/types";
import { Badge } from "../../components/Badge";
import { ErrorNotice } from "../../components/Notice";
import { Section } from "../../components/Section";
import { formatTime } from "../../lib/format";
import { linksFor } from "../../shell/links";

const PAGE_SIZE = 20;

/** The saved reports, newest first. */
export function ReportList(): ReactNode {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["reports"],
    // The one more tells whether there is another page.
    queryFn: ({ pageParam: offset }) =>
      answerTo(api.GET("/api/v1/reports", { params: { query: { offset, limit: PAGE_SIZE + 1 } } })),
    initialPageParam: 0,
    getNextPageParam: (page, _, offset) => (page.length > PAGE_SIZE ? offset + PAGE_SIZE : null),
    staleTime: 0,
  });
  const reports = data?.pages.flatMap((page) => page.slice(0, PAGE_SIZE)) ?? [];
  if (reports.length === 0) return <ErrorNotice error={error} />;
  return (
    <Section title="Saved reports">
      <ul className="card divided">
        {reports.map((report, position) => (
          <Row key={position} report={report} />
        ))}
      </ul>
      <ErrorNotice error={error} />
      {hasNextPage && (
        <button
          className="link-button"
          onClick={() => void fetchNextPage({ cancelRefetch: false })}
        >
          Show older reports
        </button>
      )}
    </Section>
  );
}

function Row({ report }: { report: ReportEntry }): ReactNode {
  const { id, title, repository, source, target, created, ticked, issue_count } = report;
  return (
    <li className="row report-row">
      <Link className="title-link grow" href={linksFor(repository).page(`/port/${id}`)} data-stop>
        {title}
      </Link>
      <span className="muted small wrap">
        {repository} {source} → {target} · <time>{formatTime(new Date(created * 1000))}</time>
      </span>
      <Badge tone={ticked.length === issue_count ? "good" : undefined}>
        {ticked.length} of {issue_count} done
      </Badge>
    </li>
  );
}
