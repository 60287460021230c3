import type { ReactNode } from "react";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { DropZone, Picked } from "../../components/DropZone";
import { FileButton } from "../../components/FileButton";
import { Form } from "../../components/Form";
import { ErrorNotice, Notice } from "../../components/Notice";
import { useDrop, type PickedFile } from "../../lib/files";
import { useParams } from "../../lib/url";
import { FIELDS } from "../../lib/wording";
import { useLinks } from "../../shell/links";
import { driverFiles } from "./driverFiles";
import { startCheck, startPort } from "./requests";
import { usePortDraft, type Log } from "./usePortDraft";
import { VersionField } from "./VersionField";

export function PortForm({ onStart }: { onStart: (job: string) => void }): ReactNode {
  const { repository } = useLinks();
  const { log, driver, from, to } = usePortDraft();
  const files = driverFiles(driver.value);
  const isCheck = log.value === "" && files.length > 0;
  // Only a repository and a log can tell a version that was left out.
  const needsBoth = isCheck || !repository;
  const [from_revision = ""] = from.value;
  const [to_revision = ""] = to.value;
  const start = useAction({
    mutationFn: () =>
      isCheck
        ? startCheck({ repository, from_revision, to_revision: to.value }, files)
        : startPort({ repository, from_revision, to_revision }, files, log.value),
    onSuccess: (job) => onStart(job.id),
  });
  return (
    <Form
      className="stack"
      onSubmit={() => start.run()}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
          event.currentTarget.requestSubmit();
        }
      }}
    >
      <LogField log={log.value} required={!isCheck} onChange={log.onChange} />
      <div className="field" role="group" aria-label="Driver">
        <span>
          {FIELDS["--source"]}{" "}
          <span className="optional">
            its sources tell what an error is really about, and a patch needs them. Without them,
            some causes stay unknown.
          </span>
        </span>
        <DropZone
          invitation={
            files.length > 0 ? "Drop another folder instead" : "Drop the driver's folder here"
          }
          onFiles={driver.onChange}
        >
          {files.length > 0 && <Picked files={files} onClear={() => driver.onChange([])} />}
        </DropZone>
      </div>
      {driver.value.length > 0 && files.length === 0 && (
        <Notice tone="warn">
          There are no C sources among those files. If it is an archive, unpack it first.
        </Notice>
      )}
      <div className="fields">
        <VersionField
          label={FIELDS["--from"]}
          automatic={needsBoth ? "Pick one" : "Choose for me"}
          required={needsBoth}
          value={from_revision}
          onChange={(version) => from.onChange([version])}
        />
        {isCheck ? (
          <Targets {...to} />
        ) : (
          <VersionField
            label={FIELDS["--to"]}
            automatic={needsBoth ? "Pick one" : "From the log"}
            required={needsBoth}
            value={to_revision}
            onChange={(version) => to.onChange([version])}
          />
        )}
        <ActionButton className="button primary" disabled={start.isPending}>
          {start.isPending ? "Sending…" : isCheck ? "Check" : "Find the fixes"}
        </ActionButton>
      </div>
      <ErrorNotice error={start.error} />
    </Form>
  );
}

/** A menu for each kernel to check against, and an empty one for the next. */
function Targets(props: { value: string[]; onChange: (versions: string[]) => void }): ReactNode {
  const { value, onChange } = props;
  return [...value, ""].map((version, position) => (
    <VersionField
      key={position}
      label={position === 0 ? "Check against" : "And against"}
      automatic={position === 0 ? "Pick one" : "No other"}
      required={value.length === 0}
      value={version}
      onChange={(chosen) => onChange(value.toSpliced(position, 1, chosen))}
    />
  ));
}

function LogField(props: { log: Log; required: boolean; onChange: (log: Log) => void }): ReactNode {
  const { log, required, onChange } = props;
  const take = ([file]: PickedFile[]) => onChange(file ?? "");
  const drop = useDrop(take);
  // Taking the focus would scroll a job's outcome out of view.
  const hasOutcome = useParams().has("job");
  return (
    <div className="field" role="group" aria-label="Log">
      <span>
        Build log{" "}
        <span className="optional">
          with none, the driver is checked against the kernels that you pick
        </span>
      </span>
      <div className="log-field" {...drop}>
        {typeof log === "string" ? (
          <>
            <textarea
              className="input"
              aria-label="Build log"
              placeholder="Paste the output of make, or drop a log here, such as DKMS's make.log"
              rows={12}
              wrap="off"
              spellCheck={false}
              required={required}
              autoFocus={!hasOutcome}
              data-main-field
              value={log}
              onChange={(event) => onChange(event.target.value)}
            />
            {!log && <FileButton label="Open a log" picks="file" onFiles={take} />}
          </>
        ) : (
          <Picked files={[log]} onClear={() => onChange("")} />
        )}
      </div>
    </div>
  );
}
