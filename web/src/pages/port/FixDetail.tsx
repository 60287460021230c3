import { useMemo, type ReactNode } from "react";
import { Link } from "wouter";
import type { Fix, FixCommit } from "../../api/types";
import { Code } from "../../code/Code";
import { Badge, type Tone } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { Some } from "../../components/Some";
import { FileHunks } from "../../diff/FileHunks";
import { BeforeAfter } from "../../diff/Hunks";
import { filesOfPatch } from "../../diff/patch";
import { plural, shortId } from "../../lib/format";
import { useLinks } from "../../shell/links";

const STATUSES: Record<Fix["status"], { label: string; tone: Tone }> = {
  compiled: { label: "compiled", tone: "good" },
  unchecked: { label: "not compiled yet", tone: "accent" },
  refused: { label: "needs your decision", tone: "warn" },
};

/** The patch for an issue with its rule and support, or why there is none. */
export function FixDetail({ fix }: { fix: Fix }): ReactNode {
  const { status, diff, rule, support, reason, alternatives } = fix;
  const files = useMemo(() => (diff ? filesOfPatch(diff) : []), [diff]);
  const aside = (
    <>
      <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
      {support && (
        <span className="muted small">
          agrees with {support.agreeing} of {plural(support.sites, "site")} in history
        </span>
      )}
    </>
  );
  return (
    <Section title="Patch" level={3} aside={aside}>
      {reason && (
        <p>
          <Prose text={reason} />
        </p>
      )}
      <Some items={files} first={3} noun="file">
        {(shown) => shown.map((file) => <FileHunks key={file.path} {...file} />)}
      </Some>
      {alternatives.map(({ before, after, sites, commits }, position) => (
        <div key={position} className="stack tight">
          <BeforeAfter before={before} after={after} />
          <Sources lead={`${plural(sites, "site")}, in`} commits={commits} />
        </div>
      ))}
      {rule && (
        <Fold summary="The rule, in SmPL">
          <div className="card">
            <Code text={rule} />
          </div>
          {fix.coccinelle === false && (
            <p className="muted small">
              Run by Coccinelle, this rule does not make the whole edit.
            </p>
          )}
          <Sources lead="Learned from" commits={fix.commits} />
        </Fold>
      )}
    </Section>
  );
}

function Sources({ lead, commits }: { lead: string; commits: FixCommit[] }): ReactNode {
  const links = useLinks();
  if (commits.length === 0) return null;
  return (
    <p className="row small muted">
      {lead}
      <Some items={commits} first={5}>
        {(shown) =>
          shown.map(({ id, subject }) => (
            <Link key={id} href={links.commit(id)} title={subject}>
              <code>{shortId(id)}</code>
            </Link>
          ))
        }
      </Some>
    </p>
  );
}
