import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { Scan, StoredScan } from "../../api/types";
import { DeleteButton } from "../../components/DeleteButton";
import { Loaded } from "../../components/Loaded";
import { ErrorNotice, Warnings } from "../../components/Notice";
import { Some } from "../../components/Some";
import { Tabs } from "../../components/Tabs";
import { download } from "../../lib/download";
import { plural } from "../../lib/format";
import { useTitle } from "../../lib/useTitle";
import { Compare } from "./Compare";
import { Indicators } from "./Indicators";
import { Packages } from "./Packages";
import { scansQuery } from "./queries";
import { ScanFindings } from "./ScanFindings";
import { SeverityCounts } from "./Severity";
import { Statistics } from "./Statistics";

const FORMATS = ["html", "sarif", "csv", "json"] as const;

export function ScanPage({ id }: { id: number }): ReactNode {
  const scan = useQuery({
    queryKey: ["scan", id],
    queryFn: () => answerTo(api.GET("/api/v1/scans/{scan}", { params: { path: { scan: id } } })),
  });
  const stored = useQuery(scansQuery).data ?? [];
  const entry = stored.find((other) => other.id === id);
  useTitle(entry?.label ?? "Scan");
  return (
    <Loaded query={scan}>
      {(data) => (
        <div className="stack audit">
          <Heading id={id} entry={entry} scan={data} />
          <Some items={data.problems} first={3}>
            {(shown) => (
              <Warnings warnings={shown.map(({ path, message }) => `${path}: ${message}`)} />
            )}
          </Some>
          <Tabs
            views={{
              findings: <ScanFindings scan={data} />,
              statistics: <Statistics summary={data.summary} />,
              indicators: <Indicators id={id} summary={data.summary} />,
              packages: <Packages packages={data.packages} />,
              compare: <Compare id={id} others={stored.filter((other) => other.id !== id)} />,
            }}
          />
        </div>
      )}
    </Loaded>
  );
}

function Heading({ id, entry, scan }: { id: number; entry?: StoredScan; scan: Scan }): ReactNode {
  const { packages, files, lines, severities } = scan.summary;
  const path = { scan: id };
  // A plain link could not send the token.
  const save = useMutation({
    async mutationFn(format: (typeof FORMATS)[number]) {
      const options = { params: { path, query: { format } }, parseAs: "blob" } as const;
      const report = await answerTo(api.GET("/api/v1/scans/{scan}/download", options));
      download(`scan-${id}.${format}`, report);
    },
  });
  async function remove() {
    await answerTo(api.DELETE("/api/v1/scans/{scan}", { params: { path } }));
    navigate("/audit", { replace: true });
    cache.removeQueries({ queryKey: ["scan", id] });
  }
  return (
    <>
      <header className="page-heading">
        <div className="stack tight">
          <h1>{entry?.label ?? "Scan"}</h1>
          <p className="row muted">
            <SeverityCounts counts={severities} />
            {plural(packages, "package")}, {plural(files, "file")}, {plural(lines, "line")} · judged
            for OpenSSL {scan.openssl}
            {entry && ` · ${entry.created.slice(0, 10)}`}
          </p>
        </div>
        <div className="row">
          <DeleteButton what="scan" remove={remove} />
          {FORMATS.map((format) => (
            <button key={format} className="button quiet" onClick={() => save.mutate(format)}>
              <Download /> {format.toUpperCase()}
            </button>
          ))}
        </div>
      </header>
      <ErrorNotice error={save.error} />
    </>
  );
}
