import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { CommitDetail, CommitFile } from "../../api/types";
import { Segmented } from "../../components/Segmented";
import { focusOf } from "../../diff/focus";
import { plural } from "../../lib/format";
import { choiceOf, replaceParams, useParams } from "../../lib/url";
import { recall, remember } from "../../lib/storage";
import { useKeptForVisit } from "../../lib/useKept";
import { useLinks } from "../../shell/links";
import { FileCard, FILES_PER_REQUEST } from "./FileCard";
import { FileList, LineCounts } from "./FileList";
import { commitQuery } from "./queries";

const LAYOUTS = { unified: "Unified", split: "Side by side" };

/**
 * A commit's diff. The files that the link points at come first. Of the rest, only a window is
 * fetched and drawn: it grows as the reader scrolls, and jumps to a file picked from the list.
 */
export function Changes({ commit }: { commit: CommitDetail }): ReactNode {
  const files = useCountedFiles(commit);
  const params = useParams();
  const focus = useMemo(() => focusOf(params), [params]);
  const layout = choiceOf(params.get("layout") ?? recall("layout"), LAYOUTS);
  const positionOf = (path: string | null) => files.findIndex((file) => file.path === path);
  const pinned = focus.files.map(positionOf).filter((position) => position >= 0);
  const picked = positionOf(params.get("at"));
  const [firstShown] = useState(() => windowAround(pinned.includes(picked) ? 0 : picked));
  const [shown, setShown] = useKeptForVisit("files shown", firstShown);
  const [picks, setPicks] = useState(0);
  const end = Math.min(shown.end, files.length);
  const others = Array.from(
    { length: end - shown.start },
    (_, offset) => shown.start + offset,
  ).filter((position) => !pinned.includes(position));

  function pick(position: number) {
    if (![...pinned, ...others].includes(position)) setShown(windowAround(position));
    replaceParams({ at: files[position]?.path });
    setPicks(picks + 1);
  }

  const card = (position: number) => {
    const file = files[position];
    const isFirstMatch = position === (pinned[0] ?? (files.length === 1 ? 0 : undefined));
    return (
      file && (
        <FileCard
          key={position}
          revision={commit.id}
          file={file}
          position={position}
          pinned={pinned.includes(position)}
          layout={layout}
          words={focus.words}
          line={isFirstMatch ? focus.line : undefined}
          reveal={
            position === picked ? picks + 1 : picked < 0 && isFirstMatch ? "match" : undefined
          }
        />
      )
    );
  };

  return (
    <div className={files.length > 1 ? "with-sidebar" : undefined}>
      {files.length > 1 && <FileList files={files} picked={picked} pinned={pinned} onPick={pick} />}
      <div className="stack">
        <div className="row">
          <strong>{plural(files.length, "file")}</strong>
          <LineCounts files={files} />
          <span className="grow" />
          <Segmented
            label="Layout"
            options={LAYOUTS}
            value={layout}
            onChange={(chosen) => {
              remember("layout", chosen);
              replaceParams({ layout: chosen });
            }}
          />
        </div>
        {pinned.map(card)}
        {pinned.length > 0 && others.length > 0 && <h2 className="section-title">Other files</h2>}
        {shown.start > 0 && (
          <button
            className="button"
            onClick={() => setShown({ ...shown, start: shown.start - FILES_PER_REQUEST })}
          >
            Show earlier files
          </button>
        )}
        {others.map(card)}
        {end < files.length && (
          <MoreFiles
            key={end}
            count={files.length - end}
            onNear={() => setShown({ ...shown, end: end + FILES_PER_REQUEST })}
          />
        )}
      </div>
    </div>
  );
}

/** The server counts the lines of a huge commit only when asked, so they fill in later. */
function useCountedFiles({ id, files }: CommitDetail): CommitFile[] {
  const { repository } = useLinks();
  const counted = useQuery({
    ...commitQuery(repository, id, true),
    enabled: files.every(({ added }) => added === null),
  });
  return counted.data?.files ?? files;
}

function windowAround(position: number): { start: number; end: number } {
  const start = Math.floor(Math.max(position, 0) / FILES_PER_REQUEST) * FILES_PER_REQUEST;
  return { start, end: start + FILES_PER_REQUEST };
}

function MoreFiles({ count, onNear }: { count: number; onNear: () => void }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (entries.some((entry) => entry.isIntersecting)) button.current?.click();
      },
      { rootMargin: "800px" },
    );
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);
  return (
    <button ref={button} className="button" onClick={onNear}>
      {plural(count, "more file")}
    </button>
  );
}
