import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isRefusal } from "../api/client";
import { Empty } from "./Empty";
import { Notice } from "./Notice";
import { Complaint } from "./Prose";

interface Props<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a request's answer, or else that it is under way or why it failed. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  const { data, error } = query;
  if (data !== undefined) return children(data);
  if (isRefusal(query.failureReason, "index-not-ready")) {
    return (
      <Empty title="Waiting for the index">
        <p>This page fills in by itself when the index is ready.</p>
      </Empty>
    );
  }
  if (!error) return <Loading />;
  if (isRefusal(error, "not-found")) {
    return (
      <Empty title="Not found">
        <p>
          <Complaint text={error.message} />
        </p>
      </Empty>
    );
  }
  return (
    <Notice tone="bad">
      <Complaint text={error.message} />{" "}
      {!isRefusal(error, "bad-input") && !isRefusal(error, "invalid-request") && (
        <button type="button" className="link-button" onClick={() => void query.refetch()}>
          Try again
        </button>
      )}
    </Notice>
  );
}

export function Loading(): ReactNode {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}
