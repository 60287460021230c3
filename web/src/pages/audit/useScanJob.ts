import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { isRefusal } from "../../api/client";
import { isActive, useJob, type Followed } from "../../api/jobs";
import { recall, remember } from "../../lib/storage";
import { pushParams, useParams } from "../../lib/url";
import { useKept } from "../../lib/useKept";

const KEY = "scan job";

interface ScanJob {
  followed: UseQueryResult<Followed>;
  /** The user is waiting for it, so it is in the address. */
  isAwaited: boolean;
  follow: (job: string) => void;
}

/** The scan that this browser started. It is followed, across reloads, until its end was shown. */
export function useScanJob(): ScanJob {
  const awaited = useParams().get("job");
  const [stored] = useState(() => recall(KEY) ?? "");
  const [started, setStarted] = useKept(KEY, stored);
  const id = awaited ?? (started || null);
  const followed = useJob(id);
  const hasEnded =
    isRefusal(followed.error, "not-found") || (followed.isSuccess && !isActive(followed.data.job));
  const ended = hasEnded ? id : null;
  const forget = useEffectEvent((job: string) => {
    if (job === started) setStarted("");
  });
  useEffect(() => {
    if (ended === null) return undefined;
    if (recall(KEY) === ended) remember(KEY, "");
    return () => forget(ended);
  }, [ended]);
  function follow(job: string) {
    remember(KEY, job);
    setStarted(job);
    if (location.pathname === "/audit") pushParams({ job });
  }
  return { followed, isAwaited: awaited !== null, follow };
}
