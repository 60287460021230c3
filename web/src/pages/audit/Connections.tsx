import type { ReactNode } from "react";
import type { Check, Connection, Scan } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { Empty } from "../../components/Empty";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { SortableTable } from "../../components/Table";
import { Part } from "../../lib/parts";
import { EvidenceList } from "./FindingCard";

type Row = Connection & { package: string };

const CHECKS = Object.entries({
  "Certificate chain": (row: Row) => row.chain,
  "Host name": (row: Row) => row.host_name,
  "Protocol floor": (row: Row) => row.protocol_floor,
});

const VERDICTS: Record<Check["verdict"], { label: string; tone?: Tone }> = {
  checked: { label: "checked", tone: "good" },
  optional: { label: "optional", tone: "warn" },
  off: { label: "off", tone: "bad" },
  "cannot-tell": { label: "cannot tell" },
};

/** Each TLS handshake, and which protections it has. */
export function Connections({ scan }: { scan: Scan }): ReactNode {
  const rows = scan.packages.flatMap(({ name, connections }) =>
    connections.map((connection) => ({ ...connection, package: name })),
  );
  if (scan.not_analysed.some(({ kind }) => kind === "earlier-version")) {
    return <Empty title="This scan is too old to list connections" />;
  }
  if (rows.length === 0) return <Empty title="No TLS connection was found in what was analysed" />;
  const forEachCheck = <Value,>(valueOf: (check: Check | null) => Value) =>
    Object.fromEntries(CHECKS.map(([name, of]) => [name, (row: Row) => valueOf(of(row))]));
  const facts = {
    Package: (row: Row) => row.package,
    Place: (row: Row) => `${row.file}:${row.line}`,
    Library: (row: Row) => row.library,
    Role: (row: Row) => row.role,
  };
  return (
    <SortableTable
      noun="connection"
      rows={rows}
      columns={{
        ...facts,
        Place: (row) => <code>{facts.Place(row)}</code>,
        ...forEachCheck((check) => <CheckBadge check={check} />),
      }}
      values={{
        ...facts,
        ...forEachCheck((check) => (check ? VERDICTS[check.verdict].label : "")),
      }}
      detail={(row) => (
        <Part name={`${row.package} ${facts.Place(row)}`}>
          <Reasons row={row} />
        </Part>
      )}
    />
  );
}

function CheckBadge({ check }: { check: Check | null }): ReactNode {
  if (!check) return <span className="muted small">does not apply</span>;
  const { label, tone } = VERDICTS[check.verdict];
  return <Badge tone={tone}>{label}</Badge>;
}

function Reasons({ row }: { row: Row }): ReactNode {
  return (
    <Fold summary={row.function ? `Why, in ${row.function}()` : "Why"}>
      {CHECKS.map(([name, of]) => {
        const check = of(row);
        return (
          check && (
            <div key={name} className="stack close">
              <p>
                <strong>{name}:</strong> <Prose text={check.reason} />
              </p>
              <EvidenceList evidence={check.evidence} />
            </div>
          )
        );
      })}
    </Fold>
  );
}
