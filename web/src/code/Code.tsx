import type { ReactNode } from "react";
import { Tokens } from "./Tokens";
import { cTokens } from "./tokens";

/** A block of C, or of a semantic patch, whose lines begin with `-` or `+` where they change. */
export function Code({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split("\n");
  const kinds: Partial<Record<string, string>> = { "-": "removed", "+": "added" };
  return (
    <div className="code code-block">
      {cTokens(lines).map((tokens, number) => (
        <div key={number} className={kinds[lines[number]?.charAt(0) ?? ""]}>
          <Tokens tokens={tokens} linked={false} />
        </div>
      ))}
    </div>
  );
}

interface ExcerptProps {
  lines: string[];
  firstLine: number;
  markedLine?: number;
}

/** Numbered lines of a source file. */
export function Excerpt({ lines, firstLine, markedLine }: ExcerptProps): ReactNode {
  return (
    <table className="code code-table">
      <tbody>
        {cTokens(lines).map((tokens, offset) => (
          <tr key={offset} className={firstLine + offset === markedLine ? "marked" : undefined}>
            <td className="line-number" data-number={firstLine + offset} />
            <td className="line-text">
              <Tokens tokens={tokens} linked={false} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
