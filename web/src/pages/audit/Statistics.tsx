import type { ReactNode } from "react";
import type { StudyFinding, Summary } from "../../api/types";
import { Bars, type BarRow } from "../../charts/Bars";
import { Section } from "../../components/Section";
import { formatCount, formatPercent } from "../../lib/format";

const ROWS_SHOWN = 12;

export function Statistics({ summary }: { summary: Summary }): ReactNode {
  const optionSets = summary.option_sets.map(
    ({ options, packages }) => [options.join(" + "), packages] as const,
  );
  return (
    <div className="stack loose">
      <Section title="The ten findings">
        <div className="card card-body stack">
          <Bars series={["This scan", "Ubuntu 10.04"]} rows={summary.study.map(studyRow)} />
          <p className="muted small">
            Definitions and the figures for Ubuntu 10.04 are from Komu, Varjonen, Gurtov and
            Tarkoma, “Sockets and Beyond”, Linux Symposium 2012.
          </p>
        </div>
      </Section>
      <div className="columns">
        <Counts title="Findings by rule" counts={Object.entries(summary.rules)} />
        <Counts title="Packages by language" counts={Object.entries(summary.languages)} />
        <Counts title="Packages by set of socket options" counts={optionSets} />
        <Counts title="Packages by framework" counts={Object.entries(summary.frameworks)} />
      </div>
    </div>
  );
}

function studyRow(finding: StudyFinding): BarRow {
  const { number, title, expression, population, ratio, count, among, study_ratio } = finding;
  const text =
    ratio === null ? "no such package" : `${formatPercent(ratio, 1)}, ${count} of ${among}`;
  return {
    key: title,
    label: (
      <span title={expression}>
        {number}. {title} <span className="muted small">among {population}</span>
      </span>
    ),
    bars: [
      { length: ratio ?? 0, text },
      { length: study_ratio, text: formatPercent(study_ratio, 1) },
    ],
  };
}

function Counts(props: { title: string; counts: (readonly [string, number])[] }): ReactNode {
  const counts = props.counts
    .filter(([, count]) => count > 0)
    .sort(([, one], [, other]) => other - one);
  const largest = counts[0]?.[1];
  if (largest === undefined) return null;
  const rows = counts.slice(0, ROWS_SHOWN).map(([name, count]) => ({
    key: name,
    label: <span className="small">{name}</span>,
    bars: [{ length: count / largest, text: formatCount(count) }],
  }));
  return (
    <Section title={props.title}>
      <div className="card card-body">
        <Bars rows={rows} />
      </div>
    </Section>
  );
}
