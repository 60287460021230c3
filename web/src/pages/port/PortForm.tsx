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
import { driverFiles, driverName } from "./driverFiles";
import { HistoryHint } from "./HistoryHint";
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
  // The driver is taken to build on its own kernel, so a check against that says nothing.
  const targets = to.value.filter((version) => version !== from_revision);
  const start = useAction({
    mutationFn: () =>
      isCheck
        ? startCheck(
            { repository, from_revision, to_revision: targets },
            files,
            driverName(driver.value),
          )
        : startPort({ repository, from_revision, to_revision }, files, log.value),
    onSuccess: (job) => onStart(job.id),
  });
  function pickDriver(picked: PickedFile[]) {
    driver.onChange(picked);
    start.reset();
  }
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
      <LogField
        log={log.value}
        required={!isCheck}
        onChange={(value) => {
          log.onChange(value);
          start.reset();
        }}
      />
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
          onFiles={pickDriver}
        >
          {files.length > 0 && <Picked files={files} onClear={() => pickDriver([])} />}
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
          <Targets value={targets} start={from_revision} onChange={to.onChange} />
        ) : (
          <VersionField
            label={FIELDS["--to"]}
            automatic={needsBoth ? "Pick one" : "From the log"}
            required={needsBoth}
            value={to_revision}
            taken={from.value}
            onChange={(version) => to.onChange([version])}
          />
        )}
        <ActionButton className="button primary" disabled={start.isPending}>
          {start.isPending ? "Sending…" : isCheck ? "Check" : "Find the fixes"}
        </ActionButton>
      </div>
      {!isCheck && (
        <HistoryHint
          versions={[from_revision, to_revision]}
          onUse={([older, newer]) => {
            from.onChange([older]);
            to.onChange([newer]);
          }}
        />
      )}
      <ErrorNotice error={start.error} />
    </Form>
  );
}

/** A menu for each kernel to check against, and an empty one for the next. */
function Targets(props: {
  value: string[];
  start: string;
  onChange: (versions: string[]) => void;
}): ReactNode {
  const { value, start, onChange } = props;
  return [...value, ""].map((version, position) => (
    <VersionField
      key={position}
      label={position === 0 ? "Check against" : "And against"}
      automatic={position === 0 ? "Pick one" : "No other"}
      required={value.length === 0}
      value={version}
      taken={[start, ...value]}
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
          <Picked files={[log]} onClear={() => onChange("")}>
            <FileButton label="Open again" picks="file" onFiles={take} />
          </Picked>
        )}
      </div>
    </div>
  );
}
