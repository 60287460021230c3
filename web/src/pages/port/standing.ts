/** Where each issue stands once the patch is applied. */

import type { Fix, PortIssue, FixSummary } from "../../api/types";
import type { Tone } from "../../components/Badge";

export type Standing = keyof FixSummary;

/** What needs a person comes first. */
export const STANDINGS: Record<Standing, { label: string; tone: Tone }> = {
  review: { label: "to review", tone: "warn" },
  left: { label: "left", tone: "bad" },
  fixed: { label: "fixed", tone: "good" },
};

export function standingOf({ status, safety }: Fix): Standing {
  if (status === "refused") return "left";
  return safety === "review" ? "review" : "fixed";
}

/** Each issue with its position in the report, by which it is ticked and linked to. */
export function inReadingOrder(issues: PortIssue[]): [number, PortIssue][] {
  const rank = ({ fix }: PortIssue) => (fix ? Object.keys(STANDINGS).indexOf(standingOf(fix)) : 0);
  return [...issues.entries()].sort(([, one], [, other]) => rank(one) - rank(other));
}
