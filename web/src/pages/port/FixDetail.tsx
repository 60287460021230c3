import { useEffect, useRef, type ReactNode } from "react";
import { Link } from "wouter";
import type { Alternative, Fix, FixCommit } from "../../api/types";
import { Code } from "../../code/Code";
import { ActionButton } from "../../components/ActionButton";
import { Badge, type Tone } from "../../components/Badge";
import { Fold } from "../../components/Fold";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { Some } from "../../components/Some";
import { BeforeAfter } from "../../diff/Hunks";
import { PatchFiles } from "../../diff/PatchFiles";
import { plural, shortId } from "../../lib/format";
import { Part } from "../../lib/parts";
import { useLinks } from "../../shell/links";
import type { Choosing } from "./useChoosing";

const SKIP = "skip";

const SAFETIES: Record<NonNullable<Fix["safety"]>, { tone: Tone; meaning: string }> = {
  exact: { tone: "good", meaning: "It keeps the driver's behaviour." },
  likely: {
    tone: "accent",
    meaning: "It should keep the driver's behaviour, but that is not proved.",
  },
  review: { tone: "warn", meaning: "It needs your judgement." },
};

/** The patch for an issue with its safety and other ways, or why there is none. */
export function FixDetail({ fix, choosing }: { fix: Fix; choosing?: Choosing }): ReactNode {
  const { id, safety, basis, support, reason, check, alternatives, brief } = fix;
  const diff = fix.guarded_diff ?? fix.diff;
  const chosen = id === undefined ? undefined : choosing?.choices[id];
  const button = (label: string, way: string | null) =>
    choosing &&
    id !== undefined && (
      <ActionButton
        className="button"
        disabled={choosing.isPending}
        onClick={() => choosing.choose({ fix: id, way })}
      >
        {label}
      </ActionButton>
    );
  const aside = (
    <>
      {safety && <Badge tone={SAFETIES[safety].tone}>{safety}</Badge>}
      {chosen && <Badge>{chosen === SKIP ? "skipped" : "your choice"}</Badge>}
      <span className="muted small grounds">
        {safety && `${SAFETIES[safety].meaning} `}
        {basis && <Prose text={`${basis} `} />}
        {support && `It agrees with ${support.agreeing} of ${plural(support.sites, "site")}.`}
      </span>
      {chosen && button("Undo the choice", null)}
      {diff && button("Skip this fix", SKIP)}
    </>
  );
  return (
    <Section title="Patch" level={3} aside={aside}>
      {choosing && id !== undefined && choosing.fix === id && <ChoiceStatus choosing={choosing} />}
      {check && (
        <Notice tone="warn">
          <strong>Check:</strong> <Prose text={check} />
        </Notice>
      )}
      {reason && chosen !== SKIP && (
        <p>
          <Prose text={reason} />
        </p>
      )}
      {diff && <PatchFiles diff={diff} />}
      {alternatives.map((alternative, position) => (
        <Part key={position} name={`way ${position}`}>
          <OtherWay alternative={alternative}>
            {alternative.way && button("Use this way", alternative.way)}
          </OtherWay>
        </Part>
      ))}
      {brief && (
        <Fold summary={`The whole change in ${brief.path}, the most similar driver`}>
          <PatchFiles diff={brief.diff} />
        </Fold>
      )}
      <Origin fix={fix} />
    </Section>
  );
}

function ChoiceStatus({ choosing: { isPending, error } }: { choosing: Choosing }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // A choice can move its issue to another place in the report.
    if (!isPending) place.current?.closest("section")?.scrollIntoView({ block: "nearest" });
  }, [isPending]);
  return (
    <div ref={place}>
      {isPending && <Notice tone="accent">Making the patch anew…</Notice>}
      <ErrorNotice error={error} />
    </div>
  );
}

function OtherWay(props: { alternative: Alternative; children: ReactNode }): ReactNode {
  const { before, after, sites, commits, way } = props.alternative;
  return (
    <div className="stack tight" role="group" aria-label="Alternative">
      <div className="row">
        <span className="muted small grow">
          {way ? "Another way" : "What some drivers did"}
          {sites > 0 && `, seen at ${plural(sites, "site")}`}
        </span>
        {props.children}
      </div>
      <BeforeAfter before={before} after={after} />
      <Sources lead="In" commits={commits} />
    </div>
  );
}

function Origin({ fix }: { fix: Fix }): ReactNode {
  const { rule, coccinelle, commits } = fix;
  if (!rule && commits.length === 0) return null;
  return (
    <Fold summary="Where this fix comes from">
      {rule && (
        <div className="card">
          <Code text={rule} />
        </div>
      )}
      {coccinelle === false && (
        <p className="muted small">Run by Coccinelle, this rule does not make the whole edit.</p>
      )}
      <Sources lead="Learned from" commits={commits} />
    </Fold>
  );
}

function Sources({ lead, commits }: { lead: string; commits: FixCommit[] }): ReactNode {
  const links = useLinks();
  if (commits.length === 0) return null;
  return (
    <p className="row small muted">
      {lead}
      <Some items={commits} first={5}>
        {(shown) =>
          shown.map(({ id, subject }) => (
            <Link key={id} href={links.commit(id)} title={subject}>
              <code>{shortId(id)}</code>
            </Link>
          ))
        }
      </Some>
    </p>
  );
}
