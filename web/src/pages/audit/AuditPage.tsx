import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { answerTo, api } from "../../api/client";
import { Trend } from "../../charts/Trend";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Section";
import { Table } from "../../components/Table";
import { Tabs } from "../../components/Tabs";
import { formatCount } from "../../lib/format";
import { useTitle } from "../../lib/useTitle";
import { FindingSearch } from "./FindingSearch";
import { rulesQuery, scansQuery } from "./queries";
import { ScanForm } from "./ScanForm";
import { Severity, SeverityCounts } from "./Severity";
import "./audit.css";

export function AuditPage(): ReactNode {
  useTitle("Audit");
  return (
    <div className="stack audit">
      <div className="stack tight">
        <h1>Audit</h1>
        <p className="muted">How C and C++ sources use sockets and TLS, and what they get wrong.</p>
      </div>
      <Tabs
        views={{
          scans: <Scans />,
          findings: <FindingSearch />,
          trends: <Trends />,
          rules: <Rules />,
        }}
      />
    </div>
  );
}

function Scans(): ReactNode {
  return (
    <div className="stack loose">
      <ScanForm />
      <Section title="Stored scans">
        <Loaded query={useQuery(scansQuery)}>
          {(scans) =>
            scans.length === 0 ? (
              <p className="muted">None yet. Scans made here or stored by sockscan are listed.</p>
            ) : (
              <Table
                rows={scans.toReversed()}
                numeric={["Packages"]}
                columns={{
                  Scan: ({ id, label }) => (
                    <Link className="title-link" href={`/audit/${id}`} data-stop>
                      {label}
                    </Link>
                  ),
                  Findings: (scan) => <SeverityCounts counts={scan.severities} />,
                  Date: (scan) => <time>{scan.created.slice(0, 10)}</time>,
                  Packages: (scan) => formatCount(scan.packages),
                }}
              />
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}

function Trends(): ReactNode {
  const trends = useQuery({
    queryKey: ["trends"],
    queryFn: () => answerTo(api.GET("/api/v1/trends")),
    staleTime: 0,
  });
  return (
    <Loaded query={trends}>
      {({ scans, series }) =>
        scans.length < 2 ? (
          <Empty title="A trend needs two scans">
            <p>
              Scan each release of a package or distribution, oldest first, under its own label.
            </p>
          </Empty>
        ) : (
          <>
            <p className="muted">
              The share of packages with each of the study's findings, scan by scan.
            </p>
            <div className="trends">
              {series.map((one) => (
                <Trend key={one.name} {...one} labels={scans.map((scan) => scan.label)} />
              ))}
            </div>
          </>
        )
      }
    </Loaded>
  );
}

function Rules(): ReactNode {
  return (
    <Loaded query={useQuery(rulesQuery)}>
      {(rules) => (
        <Table
          rows={rules}
          columns={{
            Rule: ({ id }) => (
              <Link href={`/audit/rules/${id}`} data-stop>
                <code>{id}</code>
              </Link>
            ),
            Finds: (rule) => rule.title,
            Severity: (rule) => <Severity level={rule.severity} />,
          }}
        />
      )}
    </Loaded>
  );
}
