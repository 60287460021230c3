import type { ReactNode } from "react";
import type { Finding } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { formatCount } from "../../lib/format";

export const LEVELS = ["high", "medium", "low"] as const;
const TONES: Partial<Record<Finding["severity"], Tone>> = { high: "bad", medium: "warn" };

export function Severity({ level }: { level: Finding["severity"] }): ReactNode {
  return <Badge tone={TONES[level]}>{level}</Badge>;
}

interface VerdictProps {
  severities: Partial<Record<string, number>>;
  /** How many were scanned. */
  files: number;
  /** How many things could not be. */
  not_analysed: number;
}

/** A scan's findings by severity. It is green only if everything was read and nothing found. */
export function Verdict({ severities, files, not_analysed }: VerdictProps): ReactNode {
  const found = LEVELS.filter((level) => severities[level]);
  return (
    <span className="row severities">
      {files === 0 && <Badge tone="warn">no C or C++ scanned</Badge>}
      {files > 0 && found.length === 0 && (
        <Badge tone={not_analysed === 0 ? "good" : undefined}>no findings</Badge>
      )}
      {found.map((level) => (
        <Badge key={level} tone={TONES[level]}>
          {formatCount(severities[level] ?? 0)} {level}
        </Badge>
      ))}
      {not_analysed > 0 && <Badge tone="warn">{formatCount(not_analysed)} not analysed</Badge>}
    </span>
  );
}
