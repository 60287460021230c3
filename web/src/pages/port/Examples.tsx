import type { ReactNode } from "react";
import type { PortIssue, RankedCommit } from "../../api/types";
import { CommitLine, OutsideLinks } from "../../components/CommitLine";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { FileHunks } from "../../diff/FileHunks";
import { firstChange } from "../../diff/focus";
import { useLinks } from "../../shell/links";

/** The commits that show how others made the change, best first. */
export function Examples(props: { issue: PortIssue; isBackport: boolean }): ReactNode {
  const { issue, isBackport } = props;
  if (issue.commits.length === 0 && !issue.query) return null;
  const note = isBackport && (
    <span className="muted small">For a backport, read them in reverse.</span>
  );
  return (
    <Section title="Examples" level={3} aside={issue.commits.length > 0 && note}>
      {issue.commits.length === 0 && (
        <p className="muted">No commit between these versions shows this change.</p>
      )}
      <ol className="examples">
        {issue.commits.map((commit, rank) => (
          <RankedExample key={commit.id} commit={commit} symbol={issue.symbol} open={rank === 0} />
        ))}
      </ol>
    </Section>
  );
}

function RankedExample(props: {
  commit: RankedCommit;
  symbol: string | null;
  open: boolean;
}): ReactNode {
  const { commit, symbol, open } = props;
  const { example } = commit;
  const focus = {
    files: [...new Set([example?.path ?? [], commit.files].flat())],
    words: symbol ? [symbol] : [],
    line: firstChange(example?.hunks[0]),
  };
  const href = useLinks().commit(commit.id, focus);
  return (
    <li>
      <div className="stack tight">
        <CommitLine commit={commit} focus={focus} />
        <Fold name={commit.id} summary={<Prose text={commit.reason} />} open={open}>
          {example && <FileHunks path={example.path} hunks={example.hunks} href={href} />}
          <p className="row small">
            <OutsideLinks links={commit.links} />
          </p>
        </Fold>
      </div>
    </li>
  );
}
