import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { SavedReport } from "../../api/types";

interface Ticking {
  tick: (issue: number, done: boolean) => void;
  /** By the position of the issue. */
  errors: Partial<Record<number, Error>>;
}

/** A tick shows at once, and is undone if the server refuses it. */
export function useTicking(report: string): Ticking {
  const [errors, setErrors] = useState<Ticking["errors"]>({});
  const { mutate } = useMutation({
    scope: { id: report },
    mutationFn: ({ issue, done }: { issue: number; done: boolean }) => {
      const route = "/api/v1/reports/{report}/ticks/{issue}";
      const options = { params: { path: { report, issue } } };
      return answerTo(done ? api.PUT(route, options) : api.DELETE(route, options));
    },
    onError: (error, { issue, done }) => show(issue, !done, error),
  });
  function show(issue: number, done: boolean, error?: Error) {
    setErrors((others) => ({ ...others, [issue]: error }));
    cache.setQueryData<SavedReport>(["report", report], (saved) => {
      const others = saved?.ticked.filter((other) => other !== issue) ?? [];
      return saved && { ...saved, ticked: done ? [...others, issue] : others };
    });
  }
  function tick(issue: number, done: boolean) {
    show(issue, done);
    mutate({ issue, done });
  }
  return { tick, errors };
}
