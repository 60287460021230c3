import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Redirect } from "wouter";
import { answerTo, api } from "../../api/client";
import { useJob } from "../../api/jobs";
import { asForm, checkLimits, describeLimits, serviceQuery } from "../../api/uploads";
import { DropZone } from "../../components/DropZone";
import { JobStatus } from "../../components/JobStatus";
import { ErrorNotice } from "../../components/Notice";
import { TextField } from "../../components/TextField";
import type { PickedFile } from "../../lib/files";
import { pushParams, useParams } from "../../lib/url";

/** Uploads packages, follows their scan, and ends at its page. */
export function ScanForm(): ReactNode {
  const limits = useQuery(serviceQuery).data?.limits;
  const followed = useJob(useParams().get("job"));
  const [files, setFiles] = useState<PickedFile[]>([]);
  const [label, setLabel] = useState("");
  const [openssl, setOpenssl] = useState("");
  const [profile, setProfile] = useState(false);
  const start = useMutation({
    mutationFn() {
      checkLimits(files, limits);
      const form = asForm({ files: [], label: label.trim(), openssl, profile }, { files });
      return answerTo(api.POST("/api/v1/scans", form));
    },
    onSuccess: (job) => pushParams({ job: job.id }),
  });
  const scan = followed.data?.job.result.scan;
  if (scan !== undefined) return <Redirect replace to={`/audit/${scan}`} />;
  const invitation = "Drop a folder, tarballs, zip files, or a .dsc with its tarballs";
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate();
      }}
    >
      <div className="field" role="group" aria-label="Sources">
        <span>
          Sources {limits && <span className="optional">up to {describeLimits(limits)}</span>}
        </span>
        <DropZone
          invitation={invitation}
          files={files}
          onChange={(picked) =>
            setFiles(picked.filter(({ path }) => !/(?:^|\/)\.git\//.test(path)))
          }
        />
      </div>
      <div className="fields">
        <TextField
          label="Label"
          placeholder="The package's name"
          value={label}
          onChange={setLabel}
        />
        <TextField
          label="OpenSSL version"
          placeholder="A current one"
          value={openssl}
          onChange={setOpenssl}
        />
        <label className="row check">
          <input type="checkbox" checked={profile} onChange={() => setProfile(!profile)} />
          Profile it as a networking library
        </label>
        <button
          className="button primary"
          disabled={files.length === 0 || start.isPending || followed.isFetching}
        >
          {start.isPending ? "Sending…" : "Scan"}
        </button>
      </div>
      <ErrorNotice error={start.error} />
      <JobStatus followed={followed} />
    </form>
  );
}
