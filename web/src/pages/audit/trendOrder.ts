import type { StoredScan } from "../../api/types";
import { collator } from "../../lib/format";

type Labelled = Pick<StoredScan, "id" | "label">;

/** Puts a scan among others: by the versions in their labels, or else by when they were stored. */
export function withScan<Scan extends Labelled>(chosen: Scan[], scan: Scan): Scan[] {
  const isLater = (other: Scan) => {
    const [theirs, ours] = [versionIn(other), versionIn(scan)];
    const byVersion = theirs && ours ? collator.compare(theirs, ours) : 0;
    return (byVersion || other.id - scan.id) > 0;
  };
  const position = chosen.findIndex(isLater);
  return chosen.toSpliced(position < 0 ? chosen.length : position, 0, scan);
}

/** A digit within a name, as in `libssh2`, is no version. */
function versionIn({ label }: Labelled): string | undefined {
  return /(?<=^|[\s_-]|\bv)\d[\w.-]*/.exec(label)?.[0];
}
