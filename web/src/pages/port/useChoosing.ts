import { useState } from "react";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import { outcomeOf } from "../../api/jobs";
import type { Choice, SavedReport } from "../../api/types";
import { useAction } from "../../api/useAction";

export interface Choosing {
  /** By the id of the fix. */
  choices: Partial<Record<string, string>>;
  choose: (choice: Choice) => void;
  isPending: boolean;
  /** The fix that is being chosen for, or last was, and what went wrong with that. */
  fix: string | undefined;
  error: Error | null;
}

/** Has the server make a report anew with a choice. A report without its inputs has no choices. */
export function useChoosing(saved: SavedReport): Choosing | undefined {
  const { id: report, options } = saved;
  const [fix, setFix] = useState<string>();
  const { run, isPending, error } = useAction({
    async mutationFn(body: Choice) {
      setFix(body.fix);
      const request = { params: { path: { report } }, body };
      await outcomeOf(await answerTo(api.POST("/api/v1/reports/{report}/choices", request)));
      await cache.invalidateQueries({ queryKey: ["report", report] }, { throwOnError: true });
    },
  });
  return options ? { choices: options.choices, choose: run, isPending, fix, error } : undefined;
}
