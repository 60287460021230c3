import { Pencil } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { PackageFinding, Review } from "../../api/types";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { Badge, type Tone } from "../../components/Badge";
import { Form } from "../../components/Form";
import { ErrorNotice } from "../../components/Notice";
import { TextField } from "../../components/TextField";
import { choiceOf } from "../../lib/url";

type Judgement = Required<Pick<Review, "status" | "reason">>;

const STATUSES: Record<Review["status"], { label: string; tone?: Tone }> = {
  open: { label: "open" },
  confirmed: { label: "confirmed", tone: "bad" },
  reported: { label: "reported", tone: "accent" },
  accepted: { label: "accepted", tone: "warn" },
  "false-positive": { label: "false positive", tone: "good" },
};
/** The requests whose answers hold findings. */
const SHOWING_FINDINGS = ["scan", "findings", "comparison"];

/** What a person made of a finding, and a form to change that. */
export function FindingStatus({ scan, entry }: { scan: number; entry: PackageFinding }): ReactNode {
  const { status, reason, fingerprint } = entry.finding;
  const [edited, setEdited] = useState<Judgement>();
  const opener = useRef<HTMLButtonElement>(null);
  function close() {
    setEdited(undefined);
    opener.current?.focus();
  }
  const save = useAction({
    async mutationFn(judgement: Judgement) {
      const body = { ...judgement, package: entry.package, fingerprint };
      await answerTo(
        api.POST("/api/v1/scans/{scan}/reviews", { params: { path: { scan } }, body }),
      );
      await Promise.all(
        SHOWING_FINDINGS.map((key) => cache.invalidateQueries({ queryKey: [key] })),
      );
      close();
    },
  });
  return (
    <div className="stack tight" role="group" aria-label="Review">
      <p className="row">
        <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
        {reason && <span className="wrap">{reason}</span>}
        <button
          ref={opener}
          className="button quiet"
          aria-expanded={edited !== undefined}
          onClick={() => setEdited(edited ? undefined : { status, reason })}
        >
          <Pencil /> Set the status
        </button>
      </p>
      {edited && (
        <Form className="fields" onSubmit={() => save.run(edited)}>
          <label className="field">
            <span>Status</span>
            <select
              className="input"
              value={edited.status}
              onChange={({ target }) =>
                setEdited({ ...edited, status: choiceOf(target.value, STATUSES) })
              }
            >
              {Object.entries(STATUSES).map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          <TextField
            label="Reason"
            placeholder="Why, or the bug's address"
            value={edited.reason}
            onChange={(text) => setEdited({ ...edited, reason: text })}
          />
          <ActionButton className="button primary">Save</ActionButton>
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
        </Form>
      )}
      <ErrorNotice error={save.error} />
    </div>
  );
}
