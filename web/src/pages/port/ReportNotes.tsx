/** What a report holds besides its issues. */

import type { ReactNode } from "react";
import type { Ignored, LostConfig } from "../../api/types";
import { CommitLine } from "../../components/CommitLine";
import { Fold } from "../../components/Fold";
import { SymbolLink } from "../../components/SymbolLink";
import { plural } from "../../lib/format";

export function LostConfigs({ configs }: { configs: LostConfig[] }): ReactNode {
  if (configs.length === 0) return null;
  return (
    <section className="card">
      <div className="card-header">
        <h2>Configuration symbols that the target lacks</h2>
      </div>
      <ul className="divided">
        <li className="muted">The driver tests these, and the compiler does not warn of them.</li>
        {configs.map(({ symbol, file, line, replacement, commit }, position) => (
          <li key={position} className="stack tight">
            <p>
              <SymbolLink name={symbol} /> in <code>{`${file}:${line}`}</code>
              {replacement && (
                <>
                  , replaced by <SymbolLink name={replacement} />
                </>
              )}
            </p>
            {commit && <CommitLine commit={commit} />}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function IgnoredWarnings({ ignored }: { ignored: Ignored[] }): ReactNode {
  const total = ignored.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return null;
  return (
    <Fold summary={`${plural(total, "warning")} unrelated to porting`}>
      {ignored.map(({ option, example, count }, position) => (
        <p key={position} className="small">
          {count} × <code>{example}</code> {option && <code className="muted">{option}</code>}
        </p>
      ))}
    </Fold>
  );
}
