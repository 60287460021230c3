import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Complaint } from "./Prose";

const ICONS = { accent: Info, warn: TriangleAlert, bad: CircleAlert };

export function Notice(props: { tone: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[props.tone];
  return (
    <div className="notice" data-tone={props.tone} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{props.children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Notice tone="bad">
        <Complaint text={error.message} />
      </Notice>
    )
  );
}

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      <Complaint text={warning} />
    </Notice>
  ));
}
