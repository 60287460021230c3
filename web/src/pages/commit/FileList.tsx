import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, type ReactNode } from "react";
import type { CommitFile } from "../../api/types";
import { formatCount } from "../../lib/format";
import { useKeptForVisit } from "../../lib/useKept";
import { matching } from "./pathFilter";

const ROW_HEIGHT = 44;
const FILTERED_FROM = 10;

interface Props {
  files: CommitFile[];
  picked: number;
  pinned: number[];
  onPick: (position: number) => void;
}

/** Every file of a commit. Only the rows in view exist. */
export function FileList({ files, picked, pinned, onPick }: Props): ReactNode {
  const [filter, setFilter] = useKeptForVisit("file filter", "");
  const scroller = useRef<HTMLDivElement>(null);
  const listed = useMemo(() => {
    const order = new Set([...pinned, ...files.keys()]);
    return matching([...order], (position) => files[position]?.path ?? "", filter.trim());
  }, [files, pinned, filter]);
  const rows = useVirtualizer({
    count: listed.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  return (
    <nav className="sticky file-list" aria-label="Files">
      {files.length >= FILTERED_FROM && (
        <input
          className="input"
          aria-label="Filter files"
          placeholder="Filter files"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && listed[0] !== undefined) onPick(listed[0]);
          }}
          data-main-field
        />
      )}
      {listed.length === 0 && <p className="muted small">No path has “{filter}” in it.</p>}
      <div ref={scroller}>
        <ul className="menu" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const position = listed[index] ?? 0;
            const file = files[position];
            return (
              <li key={position} style={{ top: start, height: ROW_HEIGHT }}>
                <button
                  title={file?.path}
                  aria-current={position === picked}
                  onClick={() => onPick(position)}
                >
                  {file && <FileName file={file} />}
                </button>
              </li>
            );
          })}
        </ul>
      </div>
    </nav>
  );
}

function FileName({ file }: { file: CommitFile }): ReactNode {
  const slash = file.path.lastIndexOf("/");
  return (
    <>
      <span className="grow">
        <span className="truncate">{file.path.slice(slash + 1)}</span>
        <span className="truncate muted">{file.path.slice(0, Math.max(slash, 0))}</span>
      </span>
      <LineCounts files={[file]} />
    </>
  );
}

/** Lines added and removed, where they are known. */
export function LineCounts({ files }: { files: CommitFile[] }): ReactNode {
  const sum = (side: "added" | "removed") =>
    files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const [added, removed] = [sum("added"), sum("removed")];
  return (
    <span className="line-counts">
      {added > 0 && <span className="good">+{formatCount(added)}</span>}{" "}
      {removed > 0 && <span className="bad">−{formatCount(removed)}</span>}
    </span>
  );
}
