import { skipToken, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { Comparison, PackageFinding, StoredScan } from "../../api/types";
import { Bars } from "../../charts/Bars";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Section";
import { Some } from "../../components/Some";
import { formatCount, formatPercent } from "../../lib/format";
import { replaceParams, useParams } from "../../lib/url";
import { FindingCard } from "./FindingCard";

/** A scan against another one: by default, the one stored before it. */
export function Compare({ id, others }: { id: number; others: StoredScan[] }): ReactNode {
  const named = Number(useParams().get("with"));
  const before = (
    others.find((other) => other.id === named) ??
    others.findLast((other) => other.id < id) ??
    others[0]
  )?.id;
  const comparison = useQuery({
    queryKey: ["scan", id, before],
    queryFn:
      before === undefined
        ? skipToken
        : () => {
            const params = { path: { scan: id }, query: { before } };
            return answerTo(api.GET("/api/v1/scans/{scan}/comparison", { params }));
          },
  });
  if (before === undefined) {
    return (
      <Empty title="No other scan to compare with">
        <p>Scan another version of these packages to see what is new and what was fixed.</p>
      </Empty>
    );
  }
  return (
    <div className="stack loose">
      <label className="row">
        Compared with
        <select
          className="input"
          value={before}
          onChange={(event) => replaceParams({ with: event.target.value })}
        >
          {others.map((other) => (
            <option key={other.id} value={other.id}>
              {other.label}
            </option>
          ))}
        </select>
      </label>
      <Loaded query={comparison}>{(data) => <Differences comparison={data} />}</Loaded>
    </div>
  );
}

function Differences({ comparison }: { comparison: Comparison }): ReactNode {
  const { before, after, added_packages, removed_packages, fixed, unchanged, study } = comparison;
  const bar = (ratio: number | null) => ({
    length: ratio ?? 0,
    text: ratio === null ? "no such package" : formatPercent(ratio, 1),
  });
  const rows = study.map((row) => ({
    key: row.name,
    label: row.name,
    bars: [bar(row.after), bar(row.before)],
  }));
  return (
    <>
      <div className="stack tight">
        <p role="status">
          In the packages that both hold: <strong>{formatCount(comparison.new.length)} new</strong>,{" "}
          <strong>{formatCount(fixed.length)} fixed</strong>, {formatCount(unchanged)} unchanged.
        </p>
        {added_packages.length > 0 && (
          <p className="muted">Only here: {added_packages.join(", ")}</p>
        )}
        {removed_packages.length > 0 && (
          <p className="muted">Only there: {removed_packages.join(", ")}</p>
        )}
      </div>
      <FindingList title="New findings" entries={comparison.new} />
      <FindingList title="Fixed findings" entries={fixed} />
      <Section title="The ten findings">
        <div className="card card-body">
          <Bars series={[after.label, before.label]} rows={rows} />
        </div>
      </Section>
    </>
  );
}

function FindingList({ title, entries }: { title: string; entries: PackageFinding[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <Section title={title}>
      <div className="stack">
        <Some items={entries} first={10}>
          {(shown) =>
            shown.map((entry, position) => (
              <FindingCard key={position} finding={entry.finding} origin={entry.package} />
            ))
          }
        </Some>
      </div>
    </Section>
  );
}
