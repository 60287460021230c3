import type { ReactNode } from "react";
import type { StudyFinding, Summary } from "../../api/types";
import { Bars, type BarRow } from "../../charts/Bars";
import { ListFilter, useListFilter } from "../../components/ListFilter";
import { Section } from "../../components/Section";
import { Segmented } from "../../components/Segmented";
import { Some } from "../../components/Some";
import { formatCount, formatPercent } from "../../lib/format";
import { choiceOf, replaceParams, useParams } from "../../lib/url";

const ORDERS = { usual: "Usual order", largest: "Largest", smallest: "Smallest", name: "Name" };

const length = (row: BarRow) => row.bars[0]?.length ?? 0;
const COMPARISONS: Record<keyof typeof ORDERS, (one: BarRow, other: BarRow) => number> = {
  usual: () => 0,
  largest: (one, other) => length(other) - length(one),
  smallest: (one, other) => length(one) - length(other),
  name: (one, other) => one.key.localeCompare(other.key),
};

export function Statistics({ summary }: { summary: Summary }): ReactNode {
  const order = choiceOf(useParams().get("sort"), ORDERS);
  const passes = useListFilter();
  const arranged = (rows: BarRow[]) =>
    rows.filter(({ key }) => passes(key)).sort(COMPARISONS[order]);
  const study = arranged(summary.study.map(studyRow));
  const optionSets = summary.option_sets.map(
    ({ options, packages }) => [options.join(" + "), packages] as const,
  );
  const charts = Object.entries({
    "Findings by rule": Object.entries(summary.rules),
    "Packages by language": Object.entries(summary.languages),
    "Packages by set of socket options": optionSets,
    "Packages by framework": Object.entries(summary.frameworks),
  })
    .map(([title, counts]) => ({ title, rows: arranged(countRows(counts)) }))
    .filter(({ rows }) => rows.length > 0);
  return (
    <div className="stack loose">
      <div className="row">
        <ListFilter label="Filter statistics" />
        <Segmented
          label="Order"
          options={ORDERS}
          value={order}
          onChange={(sort) => replaceParams({ sort })}
        />
      </div>
      {study.length + charts.length === 0 && <p className="muted">No statistic has those words.</p>}
      {study.length > 0 && (
        <Section title="The ten findings">
          <div className="card card-body stack">
            <Bars series={["This scan", "Ubuntu 10.04"]} rows={study} />
            <p className="muted small">
              Definitions and the figures for Ubuntu 10.04 are from Komu, Varjonen, Gurtov and
              Tarkoma, “Sockets and Beyond”, Linux Symposium 2012.
            </p>
          </div>
        </Section>
      )}
      <div className="columns">
        {charts.map(({ title, rows }) => (
          <Section key={title} title={title}>
            <div className="card card-body stack tight">
              <Some items={rows} first={12}>
                {(shown) => <Bars rows={shown} />}
              </Some>
            </div>
          </Section>
        ))}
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

/** Largest first. */
function countRows(counts: (readonly [string, number])[]): BarRow[] {
  const largest = Math.max(...counts.map(([, count]) => count));
  return counts
    .filter(([, count]) => count > 0)
    .map(([name, count]) => ({
      key: name,
      label: <span className="small">{name}</span>,
      bars: [{ length: count / largest, text: formatCount(count) }],
    }))
    .sort(COMPARISONS.largest);
}
