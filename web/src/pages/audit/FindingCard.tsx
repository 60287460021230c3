import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Evidence, Finding } from "../../api/types";
import { Excerpt } from "../../code/Code";
import { Badge } from "../../components/Badge";
import { OutsideLinks } from "../../components/CommitLine";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { plural } from "../../lib/format";
import { Severity } from "./Severity";

interface Props {
  finding: Finding;
  /** Which package or scan it is in. */
  origin: ReactNode;
  /** The message with its highlights, in a search. */
  message?: ReactNode;
}

/** A finding in its source, with the evidence and the fix. */
export function FindingCard({ finding, origin, message }: Props): ReactNode {
  const { rule, file, line, severity, confidence, cwe, excerpt, evidence, suppressed } = finding;
  return (
    <article className="card finding" aria-label={`${rule} in ${file}`}>
      <header className="card-header row">
        <Severity level={severity} />
        <Link className="title-link" href={`/audit/rules/${rule}`} data-stop>
          {rule}
        </Link>
        <code className="muted">{`${file}:${line}`}</code>
        {suppressed && <Badge>suppressed by a {suppressed}</Badge>}
        <span className="grow" />
        <span className="small muted">{origin}</span>
      </header>
      <p className="card-body">{message ?? <Prose text={finding.message} />}</p>
      <Excerpt lines={excerpt.lines} firstLine={excerpt.first_line} markedLine={line} />
      <div className="card-body stack tight">
        <p>
          <strong>Fix:</strong> <Prose text={finding.fix} />
        </p>
        {evidence.length > 0 && (
          <Fold summary={`Evidence, ${plural(evidence.length, "line")}`}>
            <EvidenceList evidence={evidence} />
          </Fold>
        )}
        <p className="row small muted facts">
          {finding.function && (
            <span>
              in <code>{finding.function}</code>
            </span>
          )}
          <span>{confidence} confidence</span>
          <Weakness cwe={cwe} />
        </p>
      </div>
    </article>
  );
}

export function EvidenceList({ evidence }: { evidence: Evidence[] }): ReactNode {
  return evidence.map(({ file, line, note, code }, position) => (
    <p key={position} className="small">
      <code className="muted">{`${file}:${line}`}</code> <Prose text={note} />
      <br />
      <code>{code}</code>
    </p>
  ));
}

export function Weakness({ cwe }: { cwe: number | null }): ReactNode {
  if (cwe === null) return null;
  const url = `https://cwe.mitre.org/data/definitions/${cwe}.html`;
  return <OutsideLinks links={[{ label: `CWE-${cwe}`, url }]} />;
}
