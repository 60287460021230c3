import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Evidence, PackageFinding } from "../../api/types";
import { Excerpt } from "../../code/Code";
import { Badge } from "../../components/Badge";
import { OutsideLinks } from "../../components/CommitLine";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { PatchFiles } from "../../diff/PatchFiles";
import { plural } from "../../lib/format";
import { FindingStatus } from "./FindingStatus";
import { Severity } from "./Severity";

interface Props {
  scan: number;
  entry: PackageFinding;
  /** Where it is, if the package's name does not say enough. */
  origin?: ReactNode;
  /** Shown under the message. */
  children?: ReactNode;
  /** The message with its highlights, in a search. */
  message?: ReactNode;
}

/** A finding in its source, with the evidence and the fix. */
export function FindingCard({ scan, entry, origin, message, children }: Props): ReactNode {
  const { finding } = entry;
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
        <span className="small muted">{origin ?? entry.package}</span>
      </header>
      <p className="card-body">{message ?? <Prose text={finding.message} />}</p>
      {children}
      <Excerpt lines={excerpt.lines} firstLine={excerpt.first_line} markedLine={line} />
      <div className="card-body stack tight">
        <p>
          <strong>Fix:</strong> <Prose text={finding.fix} />
        </p>
        {evidence.length > 0 && (
          <Fold name={keyOf(scan, entry)} summary={`Evidence, ${plural(evidence.length, "line")}`}>
            <EvidenceList evidence={evidence} />
          </Fold>
        )}
        {finding.change && (
          <Fold name={`${keyOf(scan, entry)} change`} summary="The smallest change">
            <PatchFiles diff={finding.change} />
          </Fold>
        )}
        <FindingStatus scan={scan} entry={entry} />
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

/** Tells a finding from all others, so that a status being typed stays with its own card. */
export function keyOf(scan: number, entry: PackageFinding): string {
  return `${scan} ${entry.package} ${entry.finding.fingerprint} ${entry.finding.line}`;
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
