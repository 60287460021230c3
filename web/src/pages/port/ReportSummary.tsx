import type { ReactNode } from "react";
import type { Patch, PortReport } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Notice } from "../../components/Notice";
import { PatchFiles } from "../../diff/PatchFiles";
import { plural } from "../../lib/format";
import { STANDINGS, standingOf, type Standing } from "./standing";

const EVIDENCE = {
  headers: "the two kernels' headers",
  sources: "the two kernels' sources",
  history: "git history",
};

/** How far the patch gets, and the whole of it. */
export function ReportSummary(props: {
  report: PortReport;
  patch: Patch;
  children: ReactNode;
}): ReactNode {
  const { report, patch, children } = props;
  // Counted here, since the first release saved no summary.
  const standings = report.issues.flatMap(({ fix }) => (fix ? standingOf(fix) : []));
  const count = (standing: Standing) => standings.filter((other) => other === standing).length;
  const left = count("left");
  return (
    <section className="card card-body stack tight" aria-label="Summary">
      <p className="row">
        {(["fixed", "review", "left"] as const).map((standing) => (
          <Badge key={standing} tone={count(standing) > 0 ? STANDINGS[standing].tone : undefined}>
            {count(standing)} {STANDINGS[standing].label}
          </Badge>
        ))}
        <span className="muted small">
          {report.evidence && `From ${EVIDENCE[report.evidence.level]}. `}
          Not compiled: a build may show more issues.
        </span>
      </p>
      {left > 0 && (
        <Notice tone="warn">
          {patch.diff
            ? `The patch is partial: it leaves ${plural(left, "issue")} for you to fix.`
            : "There is no patch: every issue is left for you to fix."}
        </Notice>
      )}
      {patch.diff && (
        <Fold summary={`Read the whole patch, ${plural(patch.files.length, "file")}`}>
          <PatchFiles diff={patch.diff} whole />
        </Fold>
      )}
      {children}
    </section>
  );
}
