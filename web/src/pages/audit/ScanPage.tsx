import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { Scan, StoredScan } from "../../api/types";
import { DeleteButton } from "../../components/DeleteButton";
import { DownloadButton } from "../../components/DownloadButton";
import { Loaded } from "../../components/Loaded";
import { Tabs } from "../../components/Tabs";
import { plural } from "../../lib/format";
import { useTitle } from "../../lib/useTitle";
import { Compare } from "./Compare";
import { Connections } from "./Connections";
import { Gaps } from "./Gaps";
import { Indicators } from "./Indicators";
import { Packages } from "./Packages";
import { scansQuery } from "./queries";
import { ScanFindings } from "./ScanFindings";
import { ScanLabel } from "./ScanLabel";
import { timeOf } from "./ScanList";
import { Verdict } from "./Severity";
import { Statistics } from "./Statistics";

const FORMATS = ["html", "sarif", "csv", "json"] as const;

export function ScanPage({ id }: { id: number }): ReactNode {
  const scan = useQuery({
    queryKey: ["scan", id],
    queryFn: () => answerTo(api.GET("/api/v1/scans/{scan}", { params: { path: { scan: id } } })),
  });
  const stored = useQuery(scansQuery);
  const entry = stored.data?.find((other) => other.id === id);
  useTitle(entry?.label ?? "Scan");
  return (
    <Loaded query={scan}>
      {(data) => (
        <div className="stack audit">
          <Heading id={id} entry={entry} scan={data} />
          <Gaps gaps={data.not_analysed} />
          <Tabs
            views={{
              findings: <ScanFindings id={id} scan={data} />,
              connections: <Connections scan={data} />,
              statistics: <Statistics summary={data.summary} />,
              indicators: <Indicators id={id} summary={data.summary} />,
              packages: <Packages packages={data.packages} />,
              compare: (
                <Loaded query={stored}>{(scans) => <Compare id={id} scans={scans} />}</Loaded>
              ),
            }}
          />
        </div>
      )}
    </Loaded>
  );
}

function Heading({ id, entry, scan }: { id: number; entry?: StoredScan; scan: Scan }): ReactNode {
  const { packages, files, lines } = scan.summary;
  const path = { scan: id };
  function report(format: (typeof FORMATS)[number]) {
    const options = { params: { path, query: { format } }, parseAs: "blob" } as const;
    return answerTo(api.GET("/api/v1/scans/{scan}/download", options));
  }
  async function remove() {
    await answerTo(api.DELETE("/api/v1/scans/{scan}", { params: { path } }));
    navigate("/audit", { replace: true });
    cache.removeQueries({ queryKey: ["scan", id] });
  }
  return (
    <header className="page-heading">
      <div className="stack tight">
        {entry ? <ScanLabel scan={entry} /> : <h1>Scan</h1>}
        <p className="row muted">
          <Verdict {...scan.summary} />
          {plural(packages, "package")}, {plural(files, "file")}, {plural(lines, "line")} · judged
          for OpenSSL {scan.openssl}
          {entry && ` · ${timeOf(entry)}`}
        </p>
      </div>
      <div className="row">
        <DeleteButton what="scan" remove={remove} />
        {FORMATS.map((format) => (
          <DownloadButton
            key={format}
            className="button quiet"
            label={format.toUpperCase()}
            fileName={`scan-${id}.${format}`}
            content={() => report(format)}
          />
        ))}
      </div>
    </header>
  );
}
