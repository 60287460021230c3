import type { StoredScan } from "../../api/types";
import { collator } from "../../lib/format";

type Labelled = Pick<StoredScan, "id" | "label">;

/** By the versions in their labels, or else by when they were stored. */
export function isOlder(one: Labelled, other: Labelled): boolean {
  const [ours, theirs] = [versionIn(one), versionIn(other)];
  const byVersion = ours && theirs ? collator.compare(ours, theirs) : 0;
  return (byVersion || one.id - other.id) < 0;
}

/** Puts a scan among others, before the first that is newer. */
export function withScan<Scan extends Labelled>(chosen: Scan[], scan: Scan): Scan[] {
  const position = chosen.findIndex((other) => isOlder(scan, other));
  return chosen.toSpliced(position < 0 ? chosen.length : position, 0, scan);
}

/** A digit within a name, as in `libssh2`, is no version. */
function versionIn({ label }: Labelled): string | undefined {
  return /(?<=^|[\s_-]|\bv)\d[\w.-]*/.exec(label)?.[0];
}
