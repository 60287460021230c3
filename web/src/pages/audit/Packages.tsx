import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Package, Requirement } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { Some } from "../../components/Some";
import { Table } from "../../components/Table";
import { plural } from "../../lib/format";
import { withParams } from "../../lib/url";
import { EvidenceList } from "./FindingCard";

const VERDICTS: Record<Requirement["verdict"], ReactNode> = {
  met: <Badge tone="good">met</Badge>,
  "not-met": <Badge tone="bad">not met</Badge>,
  "cannot-tell": <Badge>cannot tell</Badge>,
};

export function Packages({ packages }: { packages: Package[] }): ReactNode {
  return (
    <Some items={packages} first={50}>
      {(shown) => (
        <ul className="card divided">
          {shown.map((item, position) => (
            <PackageDetail key={position} item={item} alone={packages.length === 1} />
          ))}
        </ul>
      )}
    </Some>
  );
}

function PackageDetail({ item, alone }: { item: Package; alone: boolean }): ReactNode {
  const { name, version, files, lines, findings, frameworks, profile, set_apart } = item;
  return (
    <li className="stack tight">
      <div className="row">
        <strong>{name}</strong>
        <span className="muted small grow">
          {version && `${version} · `}
          {plural(files, "file")}, {plural(lines, "line")}
        </span>
        {frameworks.map(({ name: framework, evidence }) => (
          <Badge key={framework} title={`${evidence.file}:${evidence.line}`}>
            {framework}
          </Badge>
        ))}
        {findings.length > 0 && (
          <Link href={withParams({ view: null, package: name })} data-stop>
            {plural(findings.length, "finding")}
          </Link>
        )}
      </div>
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
    </li>
  );
}

function Profile({ requirements }: { requirements: Requirement[] }): ReactNode {
  return (
    <Table
      rows={requirements}
      columns={{
        Requirement: ({ id, title }) => `${id} ${title}`,
        Verdict: ({ verdict }) => VERDICTS[verdict],
        Why: ({ reason, evidence }) => (
          <>
            {reason}
            <EvidenceList evidence={evidence} />
          </>
        ),
      }}
    />
  );
}
