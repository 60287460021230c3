import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { StoredScan } from "../../api/types";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Section";
import { SortableTable } from "../../components/Table";
import { formatCount, formatTime } from "../../lib/format";
import { scansQuery } from "./queries";
import { Verdict } from "./Severity";

export function timeOf({ created }: StoredScan): string {
  return formatTime(new Date(created));
}

/** Labels may repeat, so a scan is told from others by its number and time too. */
export function fullName(scan: StoredScan): string {
  return `${scan.label} (no. ${scan.id}, ${timeOf(scan)})`;
}

export function ScanList(): ReactNode {
  return (
    <Section title="Stored scans">
      <Loaded query={useQuery(scansQuery)}>
        {(scans) =>
          scans.length === 0 ? (
            <p className="muted">None yet. Scans made here or stored by sockscan are listed.</p>
          ) : (
            <SortableTable
              noun="scan"
              rows={scans.toReversed()}
              numeric={["Packages", "Files"]}
              columns={{
                Scan: ({ id, label }) => (
                  <Link className="title-link" href={`/audit/${id}`} data-stop>
                    {label}
                  </Link>
                ),
                Findings: (scan) => <Verdict {...scan} />,
                Time: (scan) => <time>{timeOf(scan)}</time>,
                Packages: (scan) => formatCount(scan.packages),
                Files: (scan) => formatCount(scan.files),
              }}
              values={{
                Scan: (scan) => scan.label,
                Findings: (scan) => scan.findings,
                Time: timeOf,
                Packages: (scan) => scan.packages,
                Files: (scan) => scan.files,
              }}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
