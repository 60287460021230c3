import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Rule } from "../../api/types";
import { Code } from "../../code/Code";
import { Empty } from "../../components/Empty";
import { Loaded } from "../../components/Loaded";
import { Prose } from "../../components/Prose";
import { Section } from "../../components/Section";
import { address } from "../../lib/url";
import { useTitle } from "../../lib/useTitle";
import { Weakness } from "./FindingCard";
import { rulesQuery } from "./queries";
import { Severity } from "./Severity";

export function RulePage({ id }: { id: string }): ReactNode {
  useTitle(id);
  return (
    <Loaded query={useQuery(rulesQuery)}>
      {(rules) => {
        const rule = rules.find((other) => other.id === id);
        return rule ? (
          <Explanation rule={rule} />
        ) : (
          <Empty title="No such rule">
            <Link href="/audit?view=rules">See all rules</Link>
          </Empty>
        );
      }}
    </Loaded>
  );
}

function Explanation({ rule }: { rule: Rule }): ReactNode {
  const prose = { What: rule.what, "Why it matters": rule.why, Fix: rule.fix };
  const code = { Example: rule.example, Instead: rule.instead };
  return (
    <div className="stack loose reading-width">
      <header className="stack tight">
        <h1>
          <Prose text={rule.title} />
        </h1>
        <p className="row facts">
          <Severity level={rule.severity} />
          <code>{rule.id}</code>
          <Weakness cwe={rule.cwe} />
          <Link href={address("/audit", { view: "findings", q: `rule:${rule.id}` })}>
            Its findings in all scans
          </Link>
        </p>
      </header>
      {Object.entries(prose).map(([title, text]) => (
        <Section key={title} title={title}>
          <p>
            <Prose text={text} />
          </p>
        </Section>
      ))}
      {Object.entries(code).map(([title, text]) => (
        <Section key={title} title={title}>
          <div className="card">
            <Code text={text} />
          </div>
        </Section>
      ))}
    </div>
  );
}
