import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { cache } from "../../api/cache";
import { answerTo, api, isRefusal } from "../../api/client";
import type { SavedReport } from "../../api/types";
import { forEdition } from "./editions";

interface Ticking {
  tick: (issue: number, done: boolean) => void;
  /** By the position of the issue. */
  errors: Partial<Record<number, Error>>;
  /** Set when a tick was for an older edition, whose positions mean nothing in this one. */
  outdated: Error | null;
}

/** A tick shows at once, and is undone if the server refuses it. */
export function useTicking({ id: report, edition }: SavedReport): Ticking {
  const [errors, setErrors] = useState<Ticking["errors"]>({});
  const { mutate, error } = useMutation({
    scope: { id: report },
    mutationFn: ({ issue, done }: { issue: number; done: boolean }) => {
      const route = "/api/v1/reports/{report}/ticks/{issue}";
      const options = { params: { path: { report, issue }, query: { edition } } };
      const request = done ? api.PUT(route, options) : api.DELETE(route, options);
      return forEdition(report, answerTo(request));
    },
    onError(failure, { issue, done }) {
      if (!isRefusal(failure, "outdated")) show(issue, !done, failure);
    },
  });
  function show(issue: number, done: boolean, failure?: Error) {
    setErrors((others) => ({ ...others, [issue]: failure }));
    cache.setQueryData<SavedReport>(["report", report], (saved) => {
      const others = saved?.ticked.filter((other) => other !== issue) ?? [];
      return saved && { ...saved, ticked: done ? [...others, issue] : others };
    });
  }
  function tick(issue: number, done: boolean) {
    show(issue, done);
    mutate({ issue, done });
  }
  return { tick, errors, outdated: isRefusal(error, "outdated") ? error : null };
}
