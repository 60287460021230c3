import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Package, Requirement } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Prose } from "../../components/Prose";
import { SortableTable, Table } from "../../components/Table";
import { formatCount, plural } from "../../lib/format";
import { Part } from "../../lib/parts";
import { address } from "../../lib/url";
import { EvidenceList } from "./FindingCard";

const VERDICTS: Record<Requirement["verdict"], ReactNode> = {
  met: <Badge tone="good">met</Badge>,
  "not-met": <Badge tone="bad">not met</Badge>,
  "cannot-tell": <Badge>cannot tell</Badge>,
};

export function Packages({ packages }: { packages: Package[] }): ReactNode {
  return (
    <SortableTable
      noun="package"
      rows={packages}
      numeric={["Files", "Lines", "Findings"]}
      columns={{
        Package: ({ name, version }) => (
          <>
            <strong>{name}</strong> <span className="muted small">{version}</span>
          </>
        ),
        Frameworks: ({ frameworks }) => (
          <span className="row severities">
            {frameworks.map(({ name, evidence }) => (
              <Badge key={name} title={`${evidence.file}:${evidence.line}`}>
                {name}
              </Badge>
            ))}
          </span>
        ),
        Files: ({ files }) => (files > 0 ? formatCount(files) : <Badge tone="warn">none</Badge>),
        Lines: ({ lines }) => formatCount(lines),
        Findings: ({ name, findings }) =>
          findings.length === 0 ? (
            0
          ) : (
            <Link href={address(location.pathname, { package: name })} data-stop>
              {plural(findings.length, "finding")}
            </Link>
          ),
      }}
      values={{
        Package: ({ name, version }) => `${name} ${version ?? ""}`,
        Frameworks: ({ frameworks }) => frameworks.map(({ name }) => name).join(" "),
        Files: ({ files }) => files,
        Lines: ({ lines }) => lines,
        Findings: ({ findings }) => findings.length,
      }}
      detail={(item) =>
        (item.set_apart.length > 0 || item.profile) && (
          <Part name={item.name}>
            <PackageDetail item={item} alone={packages.length === 1} />
          </Part>
        )
      }
    />
  );
}

function PackageDetail({ item, alone }: { item: Package; alone: boolean }): ReactNode {
  const { profile, set_apart } = item;
  return (
    <div className="stack tight">
      {set_apart.length > 0 && (
        <Fold summary={`${plural(set_apart.length, "place")} set apart as not its own code`}>
          {set_apart.map(({ path, reason, files: count }) => (
            <p key={path} className="small">
              <Badge>{reason}</Badge> <code>{path}</code>, {plural(count, "file")}
            </p>
          ))}
        </Fold>
      )}
      {profile && (
        <Fold summary="Its profile as a networking library" open={alone}>
          <Profile requirements={profile} />
        </Fold>
      )}
    </div>
  );
}

function Profile({ requirements }: { requirements: Requirement[] }): ReactNode {
  return (
    <Table
      noun="requirement"
      rows={requirements}
      columns={{
        Requirement: ({ id, title }) => `${id} ${title}`,
        Verdict: ({ verdict }) => VERDICTS[verdict],
        Why: ({ reason, evidence }) => (
          <>
            <Prose text={reason} />
            <EvidenceList evidence={evidence} />
          </>
        ),
      }}
    />
  );
}
