import type { ReactNode } from "react";
import type { PortIssue } from "../../api/types";
import { CommitLine, OutsideLinks } from "../../components/CommitLine";
import { Fold } from "../../components/Fold";
import { Section } from "../../components/Section";
import { SymbolLink } from "../../components/SymbolLink";
import { Timeline } from "../../components/Timeline";
import { BeforeAfter } from "../../diff/Hunks";
import { qualified } from "../../lib/format";
import { useLinks } from "../../shell/links";

/** How the kernel's side of an issue changed, and when. */
export function ApiChange({ issue }: { issue: PortIssue }): ReactNode {
  const { repository } = useLinks();
  const { api_commit, source_declaration, target_declaration, steps, symbol, header } = issue;
  const dates = [issue.new_form_since, issue.old_form_stops];
  if (![api_commit, source_declaration, target_declaration, header, ...dates].some(Boolean)) {
    return null;
  }
  const ownSteps = steps.filter((step) => step.commit.id === api_commit?.id);
  const stepCount = new Set(steps.map((step) => step.commit.id)).size;
  const focus = { files: ownSteps.map((step) => step.path), words: symbol ? [symbol] : [] };
  const facts: [string, ReactNode][] = [
    ["Replaced by", issue.replacement && <SymbolLink name={issue.replacement} />],
    ["Include", header && <code>{header}</code>],
    ["New form since", issue.new_form_since],
    ["Old form gone in", issue.old_form_stops],
    [
      "History of",
      repository && symbol && <SymbolLink name={qualified(issue.container, symbol)} />,
    ],
  ];
  return (
    <Section title="What changed" level={3}>
      {api_commit && <CommitLine commit={api_commit} focus={focus} />}
      <BeforeAfter before={source_declaration} after={target_declaration} />
      <p className="row small facts">
        {facts.map(
          ([label, value]) =>
            value && (
              <span key={label}>
                <span className="muted">{label}</span> {value}
              </span>
            ),
        )}
        <OutsideLinks links={issue.links} />
      </p>
      {stepCount > 1 && (
        <Fold summary={`The change took ${stepCount} commits`}>
          <Timeline events={steps} />
        </Fold>
      )}
    </Section>
  );
}
