import { useQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { Comparison, PackageFinding, StoredScan, Unresolved } from "../../api/types";
import { Bars } from "../../charts/Bars";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Notice, Warnings } from "../../components/Notice";
import { Section } from "../../components/Section";
import { Some } from "../../components/Some";
import { formatCount, formatPercent } from "../../lib/format";
import { replaceParams, useParams } from "../../lib/url";
import { FindingCard, keyOf } from "./FindingCard";
import { fullName } from "./ScanList";
import { isOlder } from "./scanOrder";

/** A scan beside another one: by default, the one stored before it. */
export function Compare({ id, scans }: { id: number; scans: StoredScan[] }): ReactNode {
  const own = scans.find((scan) => scan.id === id) ?? { id, label: "" };
  const others = scans.filter((scan) => scan !== own);
  const params = useParams();
  const named = params.get("with");
  const other =
    named === null
      ? (others.findLast((scan) => scan.id < id) ?? others[0])
      : others.find((scan) => String(scan.id) === named);
  if (named === null && !other) {
    return (
      <Empty title="No other scan to compare with">
        <p>Scan another version of these packages to see what is new and what was fixed.</p>
      </Empty>
    );
  }
  const isSwapped = params.has("swap");
  return (
    <div className="stack loose">
      <div className="fields">
        <label className="field">
          <span>Compared with</span>
          <select
            className="input"
            value={other?.id ?? ""}
            onChange={(event) => replaceParams({ with: event.target.value, swap: null })}
          >
            {!other && <option value="">Pick a scan</option>}
            {others.map((scan) => (
              <option key={scan.id} value={scan.id}>
                {fullName(scan)}
              </option>
            ))}
          </select>
        </label>
        {other && (
          <button
            className="button"
            onClick={() => replaceParams({ with: other.id, swap: isSwapped ? null : 1 })}
          >
            <ArrowLeftRight /> Swap older and newer
          </button>
        )}
      </div>
      {!other ? (
        <Empty title="The other scan is gone">
          <p>It may have been deleted. Pick another one to compare with.</p>
        </Empty>
      ) : isOlder(other, own) === isSwapped ? (
        <Between before={id} after={other.id} />
      ) : (
        <Between before={other.id} after={id} />
      )}
    </div>
  );
}

function Between({ before, after }: { before: number; after: number }): ReactNode {
  const params = { path: { scan: after }, query: { before } };
  const comparison = useQuery({
    queryKey: ["comparison", before, after],
    queryFn: () => answerTo(api.GET("/api/v1/scans/{scan}/comparison", { params })),
    staleTime: 0,
  });
  return <Loaded query={comparison}>{(data) => <Differences comparison={data} />}</Loaded>;
}

function Differences({ comparison }: { comparison: Comparison }): ReactNode {
  const { before, after, added_packages, removed_packages, fixed, unresolved, unchanged, study } =
    comparison;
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
        <p>
          From <strong>{fullName(before)}</strong> to <strong>{fullName(after)}</strong>
        </p>
        {added_packages.length === after.packages ? (
          <Notice tone="warn">These scans share no package, so no findings are compared.</Notice>
        ) : (
          <p role="status">
            In the packages that both hold:{" "}
            <strong>{formatCount(comparison.new.length)} new</strong>,{" "}
            <strong>{formatCount(fixed.length)} fixed</strong>,{" "}
            {unresolved.length > 0 &&
              `${formatCount(unresolved.length)} gone but not shown to be fixed, `}
            {formatCount(unchanged)} unchanged.
          </p>
        )}
        {added_packages.length > 0 && (
          <p className="muted">Only in the newer: {added_packages.join(", ")}</p>
        )}
        {removed_packages.length > 0 && (
          <p className="muted">Only in the older: {removed_packages.join(", ")}</p>
        )}
      </div>
      <FindingList title="New findings" scan={after.id} entries={comparison.new} />
      <FindingList title="Fixed findings" scan={before.id} entries={fixed} />
      <FindingList title="Gone, but not shown to be fixed" scan={before.id} entries={unresolved} />
      <Section title="The ten findings">
        <div className="card card-body">
          <Bars series={[after.label, before.label]} rows={rows} />
        </div>
      </Section>
    </>
  );
}

function FindingList(props: {
  title: string;
  scan: number;
  entries: (PackageFinding | Unresolved)[];
}): ReactNode {
  const { title, scan, entries } = props;
  if (entries.length === 0) return null;
  return (
    <Section title={title}>
      <div className="stack">
        <Some items={entries} first={10}>
          {(shown) =>
            shown.map((entry) => (
              <FindingCard key={keyOf(scan, entry)} scan={scan} entry={entry}>
                {"why" in entry && <Warnings warnings={[entry.why]} />}
              </FindingCard>
            ))
          }
        </Some>
      </div>
    </Section>
  );
}
