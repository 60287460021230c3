import type { ReactNode } from "react";
import type { Finding } from "../../api/types";
import { Badge, type Tone } from "../../components/Badge";
import { formatCount } from "../../lib/format";

export const LEVELS = ["high", "medium", "low"] as const;
const TONES: Partial<Record<Finding["severity"], Tone>> = { high: "bad", medium: "warn" };

export function Severity({ level }: { level: Finding["severity"] }): ReactNode {
  return <Badge tone={TONES[level]}>{level}</Badge>;
}

export function SeverityCounts({ counts }: { counts: Partial<Record<string, number>> }): ReactNode {
  const found = LEVELS.filter((level) => counts[level]);
  return (
    <span className="row severities">
      {found.length === 0 && <Badge tone="good">no findings</Badge>}
      {found.map((level) => (
        <Badge key={level} tone={TONES[level]}>
          {formatCount(counts[level] ?? 0)} {level}
        </Badge>
      ))}
    </span>
  );
}
