import { useState, type ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import type { SavedReport } from "../../api/types";
import { DownloadButton } from "../../components/DownloadButton";
import { Fold } from "../../components/Fold";
import { TextField } from "../../components/TextField";
import { plural } from "../../lib/format";
import { recall, remember } from "../../lib/storage";
import { forEdition } from "./editions";

/** The patch as one commit for each change, in the reader's name. */
export function Series({
  saved,
  isChanging,
}: {
  saved: SavedReport;
  isChanging: boolean;
}): ReactNode {
  const { id, edition, commits } = saved;
  const [name, setName] = useState(recall("author") ?? "");
  const [email, setEmail] = useState(recall("email") ?? "");
  function fetchSeries() {
    remember("author", name);
    remember("email", email);
    const params = { path: { report: id }, query: { name, email: email.trim(), edition } };
    const request = api.GET("/api/v1/reports/{report}/commits", { params, parseAs: "blob" });
    return forEdition(id, answerTo(request));
  }
  if (commits.length === 0) return null;
  return (
    <Fold name="series" summary={`Download it as ${plural(commits.length, "commit")}`}>
      <ol className="small wrap" aria-label="Commits">
        {commits.map((subject, position) => (
          <li key={position}>{subject}</li>
        ))}
      </ol>
      <div className="fields">
        <TextField label="Your name" placeholder="The author" value={name} onChange={setName} />
        <TextField
          label="Your email"
          placeholder="you@example.org"
          value={email}
          onChange={setEmail}
        />
        <DownloadButton
          label="Commits"
          fileName="port.mbox"
          disabled={isChanging}
          content={fetchSeries}
        />
      </div>
      <p className="muted small">
        Apply them with <code>git am port.mbox</code>, and add <code>--directory=FOLDER</code> if
        the driver is not at the top of its repository. They are not signed off.
      </p>
    </Fold>
  );
}
