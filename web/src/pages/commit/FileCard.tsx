import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, useEffect, useRef, type ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { CommitFile, FileDiff } from "../../api/types";
import { Badge } from "../../components/Badge";
import { CopyButton } from "../../components/CopyButton";
import { Loaded } from "../../components/Loaded";
import { Hunks, type Layout } from "../../diff/Hunks";
import { useKeptForVisit } from "../../lib/useKept";
import { useLinks } from "../../shell/links";
import { LineCounts } from "./FileList";

export const FILES_PER_REQUEST = 10;

/** How many lines of a file are fetched: at first, and each time that the reader asks for more. */
const LINE_STEPS = [400, 3000, 15_000, 100_000];

interface Props {
  revision: string;
  file: CommitFile;
  position: number;
  /** Whether the link pointed at this file. It is then fetched alone, and further. */
  pinned: boolean;
  layout: Layout;
  words: string[];
  line: string | undefined;
  /** Scroll to the first marked line, or, whenever the number changes, to the file's top. */
  reveal: "match" | number | undefined;
}

export const FileCard = memo(function FileCard(props: Props): ReactNode {
  const { revision, file, position, pinned, layout, words, line, reveal } = props;
  const card = useRef<HTMLElement>(null);
  const [open, setOpen] = useKeptForVisit(`${file.path} is open`, true);
  const [step, setStep] = useKeptForVisit(`${file.path} step`, pinned ? 1 : 0);
  const diff = useDiff(revision, position, step);
  const loaded = diff.isSuccess;
  useEffect(() => {
    if (loaded && card.current && reveal !== undefined) scrollTo(card.current, reveal === "match");
  }, [loaded, reveal]);

  return (
    <article ref={card} className="card file" aria-label={file.path} aria-busy={diff.isPending}>
      <header className="card-header">
        <button className="file-name" aria-expanded={open} onClick={() => setOpen(!open)} data-stop>
          {open ? <ChevronDown /> : <ChevronRight />}
          <code>
            {file.status === "renamed" && <span className="muted">{file.old_path} → </span>}
            {file.path}
          </code>
        </button>
        <CopyButton quiet label="Copy the path" text={file.path} />
        <span className="grow" />
        {file.status !== "modified" && <Badge>{file.status}</Badge>}
        <LineCounts files={[diff.data ?? file]} />
      </header>
      {open && (
        <Loaded query={diff}>
          {(data) =>
            data && (
              <div className="file-body">
                <Hunks
                  path={file.path}
                  hunks={data.hunks}
                  layout={layout}
                  words={words}
                  line={line}
                />
                <Remainder
                  diff={data}
                  onMore={step + 1 < LINE_STEPS.length ? () => setStep(step + 1) : undefined}
                />
              </div>
            )
          }
        </Loaded>
      )}
    </article>
  );
});

/** At the first step, neighbouring files share one request. */
function useDiff(revision: string, position: number, step: number) {
  const { repository } = useLinks();
  const limit = step === 0 ? FILES_PER_REQUEST : 1;
  const offset = position - (position % limit);
  const params = {
    path: { repository, revision },
    query: { offset, limit, lines: LINE_STEPS[step] },
  };
  const route = "/api/v1/repositories/{repository}/commits/{revision}/diffs";
  return useQuery({
    queryKey: ["diffs", params],
    queryFn: async ({ signal }) => ({
      offset,
      diffs: await answerTo(api.GET(route, { params, signal })),
    }),
    select: (page) => page.diffs[position - page.offset] ?? null,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
}

function scrollTo(card: HTMLElement, toMatch: boolean): void {
  if (!toMatch) {
    card.scrollIntoView();
    return;
  }
  const match = card.querySelector("[data-match=line]") ?? card.querySelector("[data-match]");
  // Where the match is already well in view, the commit's message stays in view too.
  if (match && match.getBoundingClientRect().bottom > window.innerHeight * 0.85) {
    match.scrollIntoView({ block: "center" });
  }
}

function Remainder({ diff, onMore }: { diff: FileDiff; onMore?: () => void }): ReactNode {
  if (diff.truncated && onMore) {
    return (
      <p className="file-note">
        <button className="link-button" onClick={onMore}>
          Show more of this file
        </button>
      </p>
    );
  }
  if (diff.truncated) return <p className="file-note">The rest is too long for a page.</p>;
  if (diff.binary) return <p className="file-note">A binary file.</p>;
  return diff.hunks.length === 0 && <p className="file-note">No line changed.</p>;
}
