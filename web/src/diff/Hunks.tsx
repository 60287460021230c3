import { Fragment, useMemo, type ReactNode } from "react";
import type { DiffHunk } from "../api/types";
import { followLink, Tokens } from "../code/Tokens";
import { isC } from "../code/tokens";
import { changesAny, isNamed } from "./focus";
import { linesOf, rowsOf, type Line } from "./lines";
import { replacement } from "./patch";
import "./diff.css";

export type Layout = "unified" | "split";

interface Props {
  path: string;
  hunks: DiffHunk[];
  layout?: Layout;
  /** Which lines to mark, as in a `Focus`. */
  words?: string[];
  line?: string;
}

/** The changes to one file. */
export function Hunks({ path, hunks, layout = "unified", words = [], line }: Props): ReactNode {
  const linked = isC(path);
  const prepared = useMemo(
    () => hunks.map((hunk) => ({ hunk, lines: linesOf(hunk, linked) })),
    [hunks, linked],
  );
  const text = (shown: Line | undefined) => {
    if (!shown) return <td className="absent" />;
    const match = isNamed(shown, line) ? "line" : changesAny(shown, words) ? "word" : undefined;
    return <LineText line={shown} linked={linked} match={match} />;
  };
  const unified = (shown: Line, key: number) => (
    <tr key={key}>
      <LineNumber line={shown} side="oldNumber" />
      <LineNumber line={shown} side="newNumber" />
      {text(shown)}
    </tr>
  );
  const split = (lines: Line[]) =>
    rowsOf(lines).map(({ left, right }, key) => (
      <tr key={key}>
        <LineNumber line={left} side="oldNumber" />
        {text(left)}
        <LineNumber line={right} side="newNumber" />
        {text(right)}
      </tr>
    ));
  return (
    <table className={`code code-table diff ${layout}`} onClick={followLink}>
      <colgroup>
        <col className="line-number" />
        {layout === "split" && <col />}
        <col className="line-number" />
        <col />
      </colgroup>
      <tbody>
        {prepared.map(({ hunk, lines }, position) => (
          <Fragment key={position}>
            {(hunk.heading || position > 0) && (
              <tr className="hunk-heading">
                <td colSpan={layout === "split" ? 4 : 3}>{hunk.heading}</td>
              </tr>
            )}
            {layout === "split" ? split(lines) : lines.map(unified)}
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}

function LineNumber({ line, side }: { line?: Line; side: "oldNumber" | "newNumber" }): ReactNode {
  return <td className={`line-number ${line?.kind ?? "absent"}`} data-number={line?.[side]} />;
}

function LineText(props: { line: Line; linked: boolean; match?: string }): ReactNode {
  const { line, linked, match } = props;
  return (
    <td className={`line-text ${line.kind}`} data-match={match}>
      <Tokens tokens={line.tokens} changed={line.changed} linked={linked} />
    </td>
  );
}

/** A declaration or a piece of code, before and after, with no line numbers. */
export function BeforeAfter(props: { before: string | null; after: string | null }): ReactNode {
  const { before, after } = props;
  if (!before && !after) return null;
  return (
    <div className="card">
      <table className="code code-table diff before-after" onClick={followLink}>
        <tbody>
          {linesOf(replacement(before, after), true).map((line, position) => (
            <tr key={position}>
              <LineText line={line} linked />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
