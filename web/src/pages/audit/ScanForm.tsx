import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import {
  asForm,
  ChangedOnDisk,
  checkUpload,
  describeLimits,
  serviceQuery,
} from "../../api/uploads";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { DropZone, Picked } from "../../components/DropZone";
import { Form } from "../../components/Form";
import { ErrorNotice } from "../../components/Notice";
import { Some } from "../../components/Some";
import { TextField } from "../../components/TextField";
import { rootOf, withMore, type PickedFile } from "../../lib/files";
import { useKept, type Kept } from "../../lib/useKept";
import { FIELDS } from "../../lib/wording";

interface Draft {
  files: PickedFile[];
  label: string;
  openssl: string;
  profile: boolean;
  /** Whether it is as it was last sent. */
  isSent?: boolean;
}

const EMPTY: Draft = { files: [], label: "", openssl: "", profile: false };
const IN_GIT = /(?:^|\/)\.git\//;

export function useScanDraft(): Kept<Draft> {
  return useKept("scan form", EMPTY);
}

export function ScanForm(props: { isBusy: boolean; onStart: (job: string) => void }): ReactNode {
  const limits = useQuery(serviceQuery).data?.limits;
  const [draft, setDraft] = useScanDraft();
  const { files, label, openssl, profile } = draft;
  const change = (changes: Partial<Draft>) => setDraft({ ...draft, isSent: false, ...changes });
  const start = useAction({
    async mutationFn() {
      await checkUpload(files);
      change({ isSent: true });
      const form = asForm({ files: [], label: label.trim(), openssl, profile }, { files });
      props.onStart((await answerTo(api.POST("/api/v1/scans", form))).id);
    },
  });
  return (
    <Form className="stack" onSubmit={() => start.run()}>
      <div className="field" role="group" aria-label="Sources">
        <span>
          Sources {limits && <span className="optional">up to {describeLimits(limits)}</span>}
        </span>
        <Sources
          files={files}
          changed={start.error instanceof ChangedOnDisk ? start.error.files : []}
          onChange={(picked) => {
            change({ files: picked });
            start.reset();
          }}
        />
      </div>
      <div className="fields">
        <TextField
          label="Label"
          placeholder="The packages' names"
          value={label}
          onChange={(value) => change({ label: value })}
        />
        <TextField
          label={FIELDS["--openssl"]}
          placeholder="A current one"
          value={openssl}
          onChange={(value) => change({ openssl: value })}
        />
        <label className="row check">
          <input type="checkbox" checked={profile} onChange={() => change({ profile: !profile })} />
          Profile it as a networking library
        </label>
        <ActionButton
          className="button primary"
          disabled={files.length === 0 || start.isPending || props.isBusy}
        >
          {start.isPending ? "Sending…" : "Scan"}
        </ActionButton>
      </div>
      <ErrorNotice error={start.error} />
    </Form>
  );
}

function Sources(props: {
  files: PickedFile[];
  /** Those that can no longer be read. Picking their folder again replaces it. */
  changed: PickedFile[];
  onChange: (files: PickedFile[]) => void;
}): ReactNode {
  const { files, changed, onChange } = props;
  const invitation =
    files.length > 0 ? "Drop more" : "Drop folders, tarballs, zip files, or .dsc files with theirs";
  function add(more: PickedFile[]) {
    const [stale, fresh] = [changed, more].map((lot) => new Set(lot.map(rootOf)));
    const kept = files.filter((file) => !(stale?.has(rootOf(file)) && fresh?.has(rootOf(file))));
    const wanted = more.filter(({ path }) => !IN_GIT.test(path));
    onChange(withMore(kept, wanted));
  }
  return (
    <DropZone invitation={invitation} onFiles={add}>
      <Some items={[...new Set(files.map(rootOf))]} first={6}>
        {(roots) =>
          roots.map((root) => (
            <Picked
              key={root}
              name={root}
              files={files.filter((file) => rootOf(file) === root)}
              onClear={() => onChange(files.filter((file) => rootOf(file) !== root))}
            />
          ))
        }
      </Some>
    </DropZone>
  );
}
