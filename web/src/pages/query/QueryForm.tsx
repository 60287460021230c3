import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { QueryFault } from "../../api/types";
import { ActionButton } from "../../components/ActionButton";
import { Form } from "../../components/Form";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { TextField } from "../../components/TextField";
import { Editor } from "../../editor/Editor";
import { useDebounced } from "../../lib/useDebounced";
import { FIELDS } from "../../lib/wording";
import { ExampleMenu } from "./ExampleMenu";
import type { Draft } from "./request";

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
  onRun: () => void;
}

export function QueryForm({ draft, onChange, onRun }: Props): ReactNode {
  const fault = useFault(draft.q);
  const field = (name: keyof Draft) => ({
    value: draft[name],
    onChange: (value: string) => onChange({ ...draft, [name]: value }),
  });
  return (
    <Form className="stack sticky" onSubmit={() => onRun()}>
      <div className="row">
        <h1 className="grow">Query</h1>
        <ExampleMenu onPick={(q) => onChange({ ...draft, q })} />
      </div>
      <div className="card editor">
        <Editor {...field("q")} fault={fault} onRun={onRun} />
      </div>
      {fault && (
        <Notice tone="bad">
          Line {fault.line}: <Prose text={fault.message} />
        </Notice>
      )}
      <div className="fields">
        <TextField label={FIELDS["--path"]} placeholder="drivers/spi sound" {...field("paths")} />
        <TextField
          label={FIELDS["--exclude"]}
          placeholder="drivers/staging"
          {...field("exclude")}
        />
      </div>
      <div className="fields">
        <TextField
          label={FIELDS["--range"]}
          placeholder="All of history, or v5.4..v6.1"
          {...field("range")}
        />
        <ActionButton className="button primary" title="Ctrl+Enter" disabled={!draft.q.trim()}>
          <Play /> Run
        </ActionButton>
      </div>
    </Form>
  );
}

function useFault(text: string): QueryFault | null {
  const query = useDebounced(text, 400);
  const { data } = useQuery({
    queryKey: ["check", query],
    queryFn: async ({ signal }) =>
      query.trim()
        ? answerTo(api.POST("/api/v1/queries/check", { body: { query }, signal }))
        : null,
    placeholderData: keepPreviousData,
  });
  return data?.error ?? null;
}
