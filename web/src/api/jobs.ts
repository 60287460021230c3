/** Follows the server's long work as it happens. */

import { skipToken, useQuery, type QueryKey, type UseQueryResult } from "@tanstack/react-query";
import { createParser } from "eventsource-parser";
import { cache } from "./cache";
import { answerTo, api } from "./client";
import type { IssueSolved, Job, JobChanged, PortIssue } from "./types";

export interface Followed {
  job: Job;
  issues: PortIssue[];
}

export function isActive(job: Job | undefined): boolean {
  return job?.state === "waiting" || job?.state === "running";
}

export async function cancelJob(job: string): Promise<void> {
  // A job that cannot be reached has ended, and its stream says so.
  await api.DELETE("/api/v1/jobs/{job}", { params: { path: { job } } }).catch(() => undefined);
}

/** Follows a job that goes on when the page is left. */
export function useJob(job: string | null): UseQueryResult<Followed> {
  return useJobFrom(["job", job], job === null ? null : () => Promise.resolve(job));
}

/** Follows the job whose id `start` gives. Its outcome is kept under `key`. */
export function useJobFrom(
  key: QueryKey,
  start: ((signal: AbortSignal) => Promise<string>) | null,
): UseQueryResult<Followed> {
  return useQuery({
    queryKey: key,
    queryFn: start
      ? async ({ signal }) =>
          follow(await start(signal), signal, (state) => cache.setQueryData(key, state))
      : skipToken,
    staleTime: (query) => (query.state.data?.job.state === "done" ? Infinity : 0),
  });
}

/** Waits for a job's end, and throws if it has no result. */
export async function outcomeOf(started: Job): Promise<Job["result"]> {
  const { job } = await follow(started.id);
  if (job.state !== "done") throw new Error(job.error ?? "It was cancelled.");
  return job.result;
}

async function follow(
  id: string,
  signal?: AbortSignal,
  onChange?: (state: Followed) => void,
): Promise<Followed> {
  let job: Job | undefined;
  let issues: PortIssue[] = [];
  const parser = createParser({
    onEvent({ data }) {
      const event = JSON.parse(data) as JobChanged | IssueSolved;
      if (event.type === "job") job = event.job;
      else issues = [...issues, event.issue];
    },
  });
  // EventSource cannot send the token.
  const options = { params: { path: { job: id } }, parseAs: "stream", signal } as const;
  const body = await answerTo(api.GET("/api/v1/jobs/{job}/events", options));
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) break;
    parser.feed(chunk.value);
    if (job) onChange?.({ job, issues });
  }
  if (!job || isActive(job)) throw new Error("The connection to the server was lost.");
  return { job, issues };
}
