import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answerTo, api } from "../../api/client";
import type { FindingResults } from "../../api/types";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Facets, Highlighted, PAGE_SIZE, SearchPager, useOffset } from "../../components/results";
import { SearchBox } from "../../components/SearchBox";
import { plural } from "../../lib/format";
import { pushParams, useParams } from "../../lib/url";
import { FindingCard, keyOf } from "./FindingCard";

/** Searches the findings of every stored scan. */
export function FindingSearch(): ReactNode {
  const query = { q: useParams().get("q") ?? "", offset: useOffset(), limit: PAGE_SIZE };
  const results = useQuery({
    queryKey: ["findings", query],
    queryFn: ({ signal }) =>
      answerTo(api.GET("/api/v1/search/findings", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  return (
    <>
      <SearchBox
        label="Search findings"
        placeholder="Words, rule:, severity:, status:, package:, path:, scan:"
        value={query.q}
        onSearch={(q) => pushParams({ q, page: null })}
      />
      <Loaded query={results}>
        {(data) => (
          <div className={results.isPlaceholderData ? "stale" : undefined}>
            <Results results={data} text={query.q} />
          </div>
        )}
      </Loaded>
    </>
  );
}

function Results({ results, text }: { results: FindingResults; text: string }): ReactNode {
  const { total, offset, findings, facets } = results;
  if (total === 0) {
    return (
      <Empty title="No findings">
        <p>
          {text ? "No finding of a stored scan matches every term." : "No stored scan has any."}
        </p>
      </Empty>
    );
  }
  return (
    <div className="with-sidebar">
      <Facets facets={facets} text={text} />
      <div className="stack">
        <strong role="status">{plural(total, "finding")}</strong>
        {findings.map((hit) => (
          <FindingCard
            key={keyOf(hit.scan, hit)}
            scan={hit.scan}
            entry={hit}
            message={<Highlighted fragments={hit.headline} />}
            origin={
              <>
                {hit.package} in <Link href={`/audit/${hit.scan}`}>{hit.label}</Link>
              </>
            }
          />
        ))}
        <SearchPager offset={offset} total={total} />
      </div>
    </div>
  );
}
