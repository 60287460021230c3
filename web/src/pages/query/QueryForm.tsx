import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { QueryFault } from "../../api/types";
import { Notice } from "../../components/Notice";
import { TextField } from "../../components/TextField";
import { Editor } from "../../editor/Editor";
import { useParams } from "../../lib/url";
import { useDebounced } from "../../lib/useDebounced";
import { draftOf, type Draft } from "./request";

export function QueryForm({ onRun }: { onRun: (draft: Draft) => void }): ReactNode {
  const [draft, setDraft] = useDraft();
  const fault = useFault(draft.q);
  const field = (name: keyof Draft) => ({
    value: draft[name],
    onChange: (value: string) => setDraft({ ...draft, [name]: value }),
  });
  return (
    <form
      className="stack sticky"
      onSubmit={(event) => {
        event.preventDefault();
        onRun(draft);
      }}
    >
      <div className="row">
        <h1 className="grow">Query</h1>
        <ExampleMenu onPick={(q) => setDraft({ ...draft, q })} />
      </div>
      <div className="card editor">
        <Editor {...field("q")} fault={fault} onRun={() => onRun(draft)} />
      </div>
      {fault && (
        <Notice tone="bad">
          Line {fault.line}: {fault.message}
        </Notice>
      )}
      <div className="fields">
        <TextField label="In paths" placeholder="drivers/spi sound" {...field("paths")} />
        <TextField label="Except" placeholder="drivers/staging" {...field("exclude")} />
      </div>
      <div className="fields">
        <TextField label="Range" placeholder="All of history, or v5.4..v6.1" {...field("range")} />
        <button className="button primary" title="Ctrl+Enter" disabled={!draft.q.trim()}>
          <Play /> Run
        </button>
      </div>
    </form>
  );
}

/** What is being edited. It starts again from the address when that changes, as on Back. */
function useDraft(): [Draft, (draft: Draft) => void] {
  const inAddress = draftOf(useParams());
  const version = JSON.stringify(inAddress);
  const [state, setState] = useState({ version, draft: inAddress });
  if (state.version !== version) setState({ version, draft: inAddress });
  return [state.draft, (draft) => setState({ version, draft })];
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

function ExampleMenu({ onPick }: { onPick: (text: string) => void }): ReactNode {
  const { data: examples = [] } = useQuery({
    queryKey: ["examples"],
    queryFn: () => answerTo(api.GET("/api/v1/queries/examples")),
    staleTime: Infinity,
  });
  return (
    <select
      className="input examples-menu"
      aria-label="Examples"
      value=""
      onChange={({ target }) =>
        onPick(examples.find(({ name }) => name === target.value)?.text ?? "")
      }
    >
      <option value="" disabled>
        Examples
      </option>
      {examples.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}
