import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { StoredScan } from "../../api/types";
import { Trend } from "../../charts/Trend";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { replaceParams, useParams } from "../../lib/url";
import { scansQuery } from "./queries";
import { timeOf } from "./ScanList";

/** The study's findings across scans. Only the user knows which scans are of one series. */
export function Trends(): ReactNode {
  const asked = useParams().getAll("scan").map(Number);
  return (
    <Loaded query={useQuery(scansQuery)}>
      {(scans) => {
        const chosen = scans.map(({ id }) => id).filter((id) => asked.includes(id));
        return (
          <div className="with-sidebar">
            <ScanChoice scans={scans} chosen={chosen} />
            {chosen.length >= 2 ? (
              <Charts scans={chosen} />
            ) : (
              <Empty title="Pick two or more scans">
                <p>Scan each release of a package or distribution, oldest first, and pick those.</p>
              </Empty>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function ScanChoice({ scans, chosen }: { scans: StoredScan[]; chosen: number[] }): ReactNode {
  function toggle(id: number) {
    const others = chosen.filter((other) => other !== id);
    replaceParams({ scan: (chosen.includes(id) ? others : [...others, id]).map(String) });
  }
  return (
    <div className="stack tight sticky" role="group" aria-label="Scans">
      {scans.map((scan) => (
        <label key={scan.id} className="choice">
          <input
            type="checkbox"
            checked={chosen.includes(scan.id)}
            onChange={() => toggle(scan.id)}
          />
          <span className="wrap">
            {scan.label} <time className="muted small">{timeOf(scan)}</time>
          </span>
        </label>
      ))}
    </div>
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
      {({ scans, series }) => (
        <div className={trends.isPlaceholderData ? "stack stale" : "stack"}>
          <p className="muted">
            The share of packages with each of the study's findings, scan by scan.
          </p>
          <div className="trends">
            {series.map((one) => (
              <Trend key={one.name} {...one} labels={scans.map(({ label }) => label)} />
            ))}
          </div>
        </div>
      )}
    </Loaded>
  );
}
