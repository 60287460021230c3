import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import { asForm, checkLimits, serviceQuery } from "../../api/uploads";
import { DropZone, Picked } from "../../components/DropZone";
import { FileButton } from "../../components/FileButton";
import { ErrorNotice, Notice } from "../../components/Notice";
import { useDrop, type PickedFile } from "../../lib/files";
import { replaceParams, useParams } from "../../lib/url";
import { useLinks } from "../../shell/links";
import { driverFiles } from "./driverFiles";

/** Pasted text, or a file. A file is sent as it is, because the server knows more encodings. */
type Log = string | PickedFile;

export function PortForm({ onStart }: { onStart: (job: string) => void }): ReactNode {
  const { repository } = useLinks();
  const params = useParams();
  const limits = useQuery(serviceQuery).data?.limits;
  const [log, setLog] = useState<Log>("");
  const [picked, setPicked] = useState<PickedFile[]>([]);
  const files = driverFiles(picked);
  const start = useMutation({
    mutationFn() {
      const logFile = typeof log === "string" ? { path: "log", file: new File([log], "") } : log;
      checkLimits([logFile, ...files], limits);
      const fields = {
        log: "",
        from_revision: params.get("from") ?? "",
        to_revision: params.get("to") ?? "",
      };
      const options = {
        params: { path: { repository } },
        ...asForm(fields, { log: [logFile], files }),
      };
      return answerTo(api.POST("/api/v1/repositories/{repository}/ports", options));
    },
    onSuccess: (job) => onStart(job.id),
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!start.isPending) start.mutate();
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
          Driver <span className="optional">optional; with its sources you also get a patch</span>
        </span>
        <DropZone invitation="Drop the driver's folder here" files={files} onChange={setPicked} />
      </div>
      {picked.length > 0 && files.length === 0 && (
        <Notice tone="warn">
          There are no C sources among those files. If it is an archive, unpack it first.
        </Notice>
      )}
      <div className="fields">
        <VersionField label="Written for" name="from" automatic="Choose for me" />
        <VersionField label="Failed against" name="to" automatic="From the log" />
        <button className="button primary" disabled={start.isPending}>
          {start.isPending ? "Sending…" : "Find the fixes"}
        </button>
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

function VersionField(props: { label: string; name: string; automatic: string }): ReactNode {
  const { label, name, automatic } = props;
  const { repository } = useLinks();
  const value = useParams().get(name) ?? "";
  const { data: releases = [] } = useQuery({
    queryKey: ["releases", repository],
    queryFn: () => {
      const params = { path: { repository } };
      return answerTo(api.GET("/api/v1/repositories/{repository}/releases", { params }));
    },
  });
  const group = (title: string, candidates: boolean) => {
    const tags = releases.filter((tag) => tag.name.includes("-rc") === candidates).reverse();
    const options = tags.map((tag) => <option key={tag.name}>{tag.name}</option>);
    return options.length > 0 && <optgroup label={title}>{options}</optgroup>;
  };
  return (
    <label className="field">
      <span>{label}</span>
      <select
        className="input"
        value={value}
        onChange={(event) => replaceParams({ [name]: event.target.value })}
      >
        <option value="">{automatic}</option>
        {value && !releases.some((tag) => tag.name === value) && <option>{value}</option>}
        {group("Releases", false)}
        {group("Release candidates", true)}
      </select>
    </label>
  );
}
