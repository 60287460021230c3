import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { StoredScan, Trends as Measures } from "../../api/types";
import { Trend } from "../../charts/Trend";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Section";
import { replaceParams, useParams } from "../../lib/url";
import { scansQuery } from "./queries";
import { timeOf } from "./ScanList";
import { withScan } from "./scanOrder";

/** Findings and the study's shares across scans. Only the user knows which are of one series. */
export function Trends(): ReactNode {
  const asked = [...new Set(useParams().getAll("scan"))];
  return (
    <Loaded query={useQuery(scansQuery)}>
      {(scans) => {
        const chosen = asked.flatMap((id) => scans.filter((scan) => String(scan.id) === id));
        return (
          <div className="with-sidebar">
            <div className="stack sticky">
              <ScanChoice scans={scans} chosen={chosen} />
              {chosen.length >= 2 && <Order chosen={chosen} />}
            </div>
            {chosen.length >= 2 ? (
              <Charts scans={chosen.map(({ id }) => id)} />
            ) : (
              <Empty title="Pick two or more scans">
                <p>Scan each release of a package or distribution, and pick those.</p>
              </Empty>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function choose(scans: StoredScan[]): void {
  replaceParams({ scan: scans.map(({ id }) => String(id)) });
}

function ScanChoice({ scans, chosen }: { scans: StoredScan[]; chosen: StoredScan[] }): ReactNode {
  function toggle(scan: StoredScan) {
    choose(chosen.includes(scan) ? chosen.filter((it) => it !== scan) : withScan(chosen, scan));
  }
  return (
    <div className="stack tight" role="group" aria-label="Scans">
      {scans.map((scan) => (
        <label key={scan.id} className="choice">
          <input type="checkbox" checked={chosen.includes(scan)} onChange={() => toggle(scan)} />
          <span className="wrap">
            {scan.label} <time className="muted small">{timeOf(scan)}</time>
          </span>
        </label>
      ))}
    </div>
  );
}

function Order({ chosen }: { chosen: StoredScan[] }): ReactNode {
  function moveEarlier(scan: StoredScan, position: number) {
    choose(chosen.toSpliced(position, 1).toSpliced(Math.max(position - 1, 0), 0, scan));
  }
  return (
    <Section title="Oldest first">
      <ol className="stack tight">
        {chosen.map((scan, position) => (
          <li key={scan.id} className="row">
            <span className="grow wrap">{scan.label}</span>
            {/* A button that is really disabled would drop the keyboard's focus. */}
            <button
              className="button quiet"
              aria-label={`Move ${scan.label} earlier`}
              aria-disabled={position === 0}
              onClick={() => moveEarlier(scan, position)}
            >
              <ArrowUp />
            </button>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Charts({ scans: scan }: { scans: number[] }): ReactNode {
  const trends = useQuery({
    queryKey: ["trends", scan],
    queryFn: () => answerTo(api.GET("/api/v1/trends", { params: { query: { scan } } })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  return (
    <Loaded query={trends}>
      {(data) => {
        const labels = data.scans.map(({ label }) => label);
        return (
          <div className={trends.isPlaceholderData ? "stack loose stale" : "stack loose"}>
            <Findings findings={data.findings} labels={labels} />
            <Section title="The study's ten">
              <p className="muted">The share of packages with each, scan by scan.</p>
              <div className="trends">
                {data.series.map(({ name, ratios }) => (
                  <Trend key={name} name={name} labels={labels} values={ratios} unit="share" />
                ))}
              </div>
            </Section>
          </div>
        );
      }}
    </Loaded>
  );
}

function Findings(props: { findings: Measures["findings"]; labels: string[] }): ReactNode {
  const { findings, labels } = props;
  const totals = findings[0]?.counts.map((first, position) =>
    first === null ? null : findings.reduce((sum, { counts }) => sum + (counts[position] ?? 0), 0),
  );
  return (
    <Section title="Findings">
      {totals ? (
        <div className="trends">
          <Trend name="All findings" labels={labels} values={totals} unit="count" />
          {findings.map(({ rule, counts }) => (
            <Trend key={rule} name={rule} labels={labels} values={counts} unit="count" />
          ))}
        </div>
      ) : (
        <p className="muted">None of these scans has any.</p>
      )}
    </Section>
  );
}
