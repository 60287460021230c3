import { Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { StoredScan } from "../../api/types";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { Form } from "../../components/Form";
import { ErrorNotice } from "../../components/Notice";
import { scansQuery } from "./queries";

/** A scan's heading, which can be edited. */
export function ScanLabel({ scan }: { scan: StoredScan }): ReactNode {
  const [edited, setEdited] = useState<string>();
  const rename = useAction({
    async mutationFn(label: string) {
      const options = { params: { path: { scan: scan.id } }, body: { label } };
      await answerTo(api.PATCH("/api/v1/scans/{scan}", options));
      await cache.invalidateQueries({ queryKey: scansQuery.queryKey });
      setEdited(undefined);
    },
  });
  if (edited === undefined) {
    return (
      <div className="row">
        <h1>{scan.label}</h1>
        <button className="button quiet" onClick={() => setEdited(scan.label)}>
          <Pencil /> Rename
        </button>
      </div>
    );
  }
  return (
    <>
      <Form className="row" onSubmit={() => rename.run(edited.trim())}>
        <input
          className="input grow"
          aria-label="Label"
          required
          autoFocus
          value={edited}
          onChange={(event) => setEdited(event.target.value)}
        />
        <ActionButton className="button primary">Save</ActionButton>
        <button type="button" className="button" onClick={() => setEdited(undefined)}>
          Cancel
        </button>
      </Form>
      <ErrorNotice error={rename.error} />
    </>
  );
}
