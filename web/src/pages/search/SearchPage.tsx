import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { answerTo, api } from "../../api/client";
import type { SearchHit, SearchResults } from "../../api/types";
import { CommitFacts } from "../../components/CommitLine";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Warnings } from "../../components/Notice";
import { Facets, Highlighted, PAGE_SIZE, SearchPager, useOffset } from "../../components/results";
import { SearchBox } from "../../components/SearchBox";
import { Segmented } from "../../components/Segmented";
import { plural } from "../../lib/format";
import { identifiersIn } from "../../lib/terms";
import { choiceOf, pushParams, useParams } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { linksFor, useLinks } from "../../shell/links";

const ORDERS = { relevance: "Best", newest: "Newest", oldest: "Oldest" };
const FILES_SHOWN = 3;

/** The last word, where it is the value of `added:` or `removed:` or looks like an identifier. */
const SYMBOL_AT_END = /(?<=(?:added|removed|near):(?:\w+,)*)\w+$|(?<=^|\s)\w*_\w*$/;

const SYNTAX = {
  "added:NAME": "The identifier is on an added line",
  "removed:NAME": "It is on a removed line",
  "near:NAME": "It is in a function or declaration that changed",
  "path:drivers/spi": "A file there changed",
  "author:NAME": "Part of the author's name",
  "release:v4.2": "The first release with the commit",
  '"two words"': "A phrase in the message",
  "-path:fs": "A minus leaves out; a comma between values means “or”",
};

export function SearchPage({ canSearchAll }: { canSearchAll: boolean }): ReactNode {
  const params = useParams();
  const { repository } = useLinks();
  const text = params.get("q") ?? "";
  const everywhere = params.has("all");
  const query = {
    q: text,
    repository: everywhere ? undefined : [repository],
    order: choiceOf(params.get("order"), ORDERS),
    offset: useOffset(),
    limit: PAGE_SIZE,
  };
  const results = useQuery({
    queryKey: ["search", query],
    queryFn: ({ signal }) =>
      answerTo(api.GET("/api/v1/search/commits", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
  useTitle(text || "Search");
  return (
    <div className="stack">
      <h1 className="visually-hidden">Search commits</h1>
      <SearchBox
        label="Search commits"
        placeholder="Words in messages, added:NAME, removed:NAME, path:, author:, release:"
        value={text}
        completes={SYMBOL_AT_END}
        onSearch={(q) => pushParams({ q, page: null })}
      />
      <Loaded query={results}>
        {(data) => (
          <div className={results.isPlaceholderData ? "stale" : undefined}>
            <Results results={data} text={text} everywhere={everywhere}>
              {canSearchAll && (
                <label className="row">
                  <input
                    type="checkbox"
                    checked={everywhere}
                    onChange={() => pushParams({ all: everywhere ? null : 1, page: null })}
                  />
                  All repositories
                </label>
              )}
              <Segmented
                label="Order"
                options={ORDERS}
                value={query.order}
                onChange={(order) => pushParams({ order, page: null })}
              />
            </Results>
          </div>
        )}
      </Loaded>
    </div>
  );
}

interface ResultsProps {
  results: SearchResults;
  text: string;
  everywhere: boolean;
  /** The controls above the list. */
  children: ReactNode;
}

function Results({ results, text, everywhere, children }: ResultsProps): ReactNode {
  const { total, offset, commits, facets } = results;
  const words = identifiersIn(text);
  return (
    <div className={total > 0 ? "with-sidebar" : undefined}>
      {total > 0 && <Facets facets={facets} text={text} />}
      <div className="stack">
        <div className="row">
          <strong className="grow" role="status">
            {plural(total, "commit")}
          </strong>
          {children}
        </div>
        <Warnings warnings={results.warnings} />
        {total === 0 && <NoResults />}
        {commits.length > 0 && (
          <ol className="card divided" aria-label="Commits">
            {commits.map((hit) => (
              <Hit key={hit.repository + hit.id} hit={hit} words={words} named={everywhere} />
            ))}
          </ol>
        )}
        <SearchPager offset={offset} total={total} />
      </div>
    </div>
  );
}

function Hit({
  hit,
  words,
  named,
}: {
  hit: SearchHit;
  words: string[];
  named: boolean;
}): ReactNode {
  const links = linksFor(hit.repository);
  const files = hit.files.slice(0, FILES_SHOWN);
  return (
    <li className="stack tight">
      <div className="stack close">
        <Link
          className="title-link"
          href={links.commit(hit.id, { files: hit.files, words })}
          data-stop
        >
          <Highlighted fragments={hit.headline} />
        </Link>
        <CommitFacts commit={hit}>{named && <span>{hit.repository}</span>}</CommitFacts>
      </div>
      {hit.excerpt.length > 0 && (
        <p className="excerpt">
          <Highlighted fragments={hit.excerpt} />
        </p>
      )}
      {files.length > 0 && (
        <p className="row small muted">
          {files.map((file) => (
            <Link key={file} href={links.commit(hit.id, { files: [file], words })}>
              <code>{file}</code>
            </Link>
          ))}
          {hit.file_count > files.length &&
            `and ${plural(hit.file_count - files.length, "more file")}`}
        </p>
      )}
    </li>
  );
}

function NoResults(): ReactNode {
  return (
    <Empty title="No commit matches every term">
      <p>Plain words are looked for in messages only. To search code, or to narrow down:</p>
      <dl className="terms syntax">
        {Object.entries(SYNTAX).map(([term, meaning]) => (
          <Fragment key={term}>
            <dt>
              <code>{term}</code>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </Empty>
  );
}
