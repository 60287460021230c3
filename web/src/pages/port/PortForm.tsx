import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import { asForm, checkLimits, serviceQuery } from "../../api/uploads";
import { useAction } from "../../api/useAction";
import { ActionButton } from "../../components/ActionButton";
import { DropZone, Picked } from "../../components/DropZone";
import { FileButton } from "../../components/FileButton";
import { ErrorNotice, Notice } from "../../components/Notice";
import { useDrop, type PickedFile } from "../../lib/files";
import { replaceParams, useParams } from "../../lib/url";
import { useKept } from "../../lib/useKept";
import { FIELDS } from "../../lib/wording";
import { useLinks } from "../../shell/links";
import { driverFiles } from "./driverFiles";
import { VersionField } from "./VersionField";

/** Pasted text, or a file. A file is sent as it is, because the server knows more encodings. */
type Log = string | PickedFile;

export function PortForm({ onStart }: { onStart: (job: string) => void }): ReactNode {
  const { repository } = useLinks();
  const [from, to] = [useVersion("from"), useVersion("to")];
  const limits = useQuery(serviceQuery).data?.limits;
  const [log, setLog] = useKept<Log>("port log", "");
  const [picked, setPicked] = useKept<PickedFile[]>("port driver", []);
  const files = driverFiles(picked);
  const start = useAction({
    mutationFn() {
      const logFile = typeof log === "string" ? { path: "log", file: new File([log], "") } : log;
      checkLimits([logFile, ...files], limits);
      const fields = {
        log: "",
        from_revision: from.value,
        to_revision: to.value,
      };
      const options = {
        params: { path: { repository } },
        ...asForm(fields, { log: [logFile], files }),
      };
      return answerTo(api.POST("/api/v1/repositories/{repository}/ports", options));
    },
    onSuccess(job) {
      if (location.pathname === "/port") onStart(job.id);
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        start.run();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
          event.currentTarget.requestSubmit();
        }
      }}
    >
      <LogField log={log} onChange={setLog} />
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
          onFiles={setPicked}
        >
          {files.length > 0 && <Picked files={files} onClear={() => setPicked([])} />}
        </DropZone>
      </div>
      {picked.length > 0 && files.length === 0 && (
        <Notice tone="warn">
          There are no C sources among those files. If it is an archive, unpack it first.
        </Notice>
      )}
      <div className="fields">
        <VersionField label={FIELDS["--from"]} {...from} automatic="Choose for me" />
        <VersionField label={FIELDS["--to"]} {...to} automatic="From the log" />
        <ActionButton className="button primary" disabled={start.isPending}>
          {start.isPending ? "Sending…" : "Find the fixes"}
        </ActionButton>
      </div>
      <ErrorNotice error={start.error} />
    </form>
  );
}

function LogField({ log, onChange }: { log: Log; onChange: (log: Log) => void }): ReactNode {
  const take = ([file]: PickedFile[]) => onChange(file ?? "");
  const drop = useDrop(take);
  return (
    <div className="field" role="group" aria-label="Log">
      <span>Build log</span>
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
              required
              autoFocus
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

/** A version in the address, or else the one last chosen for this repository. */
function useVersion(name: "from" | "to"): { value: string; onChange: (version: string) => void } {
  const [kept, keep] = useKept(`port ${name} in ${useLinks().repository}`, "");
  return {
    value: useParams().get(name) ?? kept,
    onChange(version) {
      keep(version);
      replaceParams({ [name]: version });
    },
  };
}
