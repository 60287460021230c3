import type { ReactNode } from "react";
import { Notice } from "../../components/Notice";
import { useLinks } from "../../shell/links";
import { releaseOf } from "./releases";
import { useServedVersions } from "./useServedVersions";

interface Props {
  versions: [string, string];
  onUse: (releases: [string, string]) => void;
}

/** A served kernel has no history. This offers the repository's releases, if it has both. */
export function HistoryHint({ versions, onUse }: Props): ReactNode {
  const { repository } = useLinks();
  const { kernels, tags } = useServedVersions(repository);
  const [from, to] = versions.map((version) => releaseOf(version, tags));
  const picked = versions.filter((version) => kernels.includes(version));
  if (picked.length === 0 || !from || !to || from === to) return null;
  return (
    <Notice tone="accent">
      No history is read for {picked.join(" and ")}. Between the releases of {repository}, each
      issue also gets its commits and examples.{" "}
      <button type="button" className="link-button" onClick={() => onUse([from, to])}>
        Use {from} and {to}
      </button>
    </Notice>
  );
}
