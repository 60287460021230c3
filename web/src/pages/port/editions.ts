/** A choice, here or elsewhere, makes a new edition of a report. Requests name the one in view. */

import { cache } from "../../api/cache";
import { isRefusal } from "../../api/client";

/** If the request was for an older edition, shows the new one before passing the refusal on. */
export async function forEdition<Data>(report: string, request: Promise<Data>): Promise<Data> {
  try {
    return await request;
  } catch (error) {
    if (isRefusal(error, "outdated")) await cache.refetchQueries({ queryKey: ["report", report] });
    throw error;
  }
}
