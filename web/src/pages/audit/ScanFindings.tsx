import type { ReactNode } from "react";
import { Link } from "wouter";
import type { PackageFinding, Scan } from "../../api/types";
import { Empty } from "../../components/Empty";
import { Filters, PAGE_SIZE, Pager, useOffset, type FilterGroup } from "../../components/results";
import { plural } from "../../lib/format";
import { replaceParams, useParams } from "../../lib/url";
import { FindingCard, keyOf } from "./FindingCard";
import { LEVELS } from "./Severity";

const FILTERS: Record<string, (entry: PackageFinding) => string> = {
  severity: ({ finding }) => finding.severity,
  rule: ({ finding }) => finding.rule,
  status: ({ finding }) => finding.status,
  package: (entry) => entry.package,
};

/** One scan's findings, the most severe first. They are all here, so filtering needs no server. */
export function ScanFindings({ id, scan }: { id: number; scan: Scan }): ReactNode {
  const params = useParams();
  const offset = useOffset();
  const withSuppressed = params.has("suppressed");
  const all = findingsOf(scan, withSuppressed);
  const passes = (entry: PackageFinding, except?: string) =>
    Object.entries(FILTERS).every(
      ([name, valueOf]) =>
        name === except || (params.get(name) ?? valueOf(entry)) === valueOf(entry),
    );
  const groups = Object.entries(FILTERS).map(([name, valueOf]) =>
    filterGroup(name, all.filter((entry) => passes(entry, name)).map(valueOf), params.get(name)),
  );
  const shown = all.filter((entry) => passes(entry));
  if (scan.summary.files === 0) {
    return (
      <Empty title="Nothing was scanned">
        <p>No C or C++ source of these packages was read, so this scan says nothing about them.</p>
      </Empty>
    );
  }
  if (scan.summary.findings + scan.summary.suppressed === 0) {
    return (
      <Empty title="No findings">
        <p>
          None of <Link href="/audit?view=rules">the rules</Link> fired in{" "}
          {plural(scan.summary.files, "file")} of C and C++.
        </p>
      </Empty>
    );
  }
  return (
    <div className="with-sidebar">
      <Filters groups={groups} />
      <div className="stack">
        <div className="row">
          <strong className="grow" role="status">
            {plural(shown.length, "finding")}
          </strong>
          {scan.summary.suppressed > 0 && (
            <label className="row">
              <input
                type="checkbox"
                checked={withSuppressed}
                onChange={() => replaceParams({ suppressed: withSuppressed ? null : 1 })}
              />
              Show {scan.summary.suppressed} suppressed
            </label>
          )}
        </div>
        {shown.slice(offset, offset + PAGE_SIZE).map((entry) => (
          <FindingCard key={keyOf(id, entry)} scan={id} entry={entry} />
        ))}
        <Pager offset={offset} total={shown.length} />
      </div>
    </div>
  );
}

function findingsOf(scan: Scan, withSuppressed: boolean): PackageFinding[] {
  const rank = ({ finding }: PackageFinding) => LEVELS.indexOf(finding.severity);
  return scan.packages
    .flatMap(({ name, findings, suppressed }) =>
      [...findings, ...(withSuppressed ? suppressed : [])].map((finding) => ({
        package: name,
        finding,
      })),
    )
    .sort((one, other) => rank(one) - rank(other));
}

function filterGroup(name: string, values: string[], chosenValue: string | null): FilterGroup {
  // The chosen value is listed even with no findings, so that it can be taken off.
  const counts = new Map(
    chosenValue === null || values.includes(chosenValue) ? [] : [[chosenValue, 0]],
  );
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const choices = [...counts].map(([value, count]) => {
    const chosen = value === chosenValue;
    return { id: value, value, count, chosen, params: { [name]: chosen ? null : value } };
  });
  return { name, choices };
}
