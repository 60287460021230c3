import type { ReactNode } from "react";
import type { Gap } from "../../api/types";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Some } from "../../components/Some";

/** What a scan did not analyse. Silence about it would pass for a clean result. */
export function Gaps({ gaps }: { gaps: Gap[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="warn">
      <div className="stack tight">
        <strong>Not analysed, so a fault may be hidden here</strong>
        <Some items={gaps} first={3} name="gaps">
          {(shown) => (
            <ul aria-label="Not analysed">
              {shown.map((gap, position) => (
                <li key={position}>
                  {gap.package && `${gap.package}: `}
                  {gap.path && <code>{gap.path}: </code>}
                  <Prose text={gap.message} />
                </li>
              ))}
            </ul>
          )}
        </Some>
      </div>
    </Notice>
  );
}
