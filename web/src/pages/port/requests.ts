/** Starts the jobs of the Port page. */

import { answerTo, api } from "../../api/client";
import type { Job } from "../../api/types";
import { asForm, checkUpload } from "../../api/uploads";
import type { PickedFile } from "../../lib/files";
import type { Log } from "./usePortDraft";

interface Between<Targets> {
  repository: string;
  from_revision: string;
  to_revision: Targets;
}

export async function startPort(
  between: Between<string>,
  files: PickedFile[],
  text: Log,
): Promise<Job> {
  const file = typeof text === "string" ? { path: "log", file: new File([text], "") } : text;
  const log = text === "" ? [] : [file];
  await checkUpload([...log, ...files]);
  return answerTo(api.POST("/api/v1/ports", asForm(between, { log, files })));
}

export async function startCheck(
  between: Between<string[]>,
  files: PickedFile[],
  title: string,
): Promise<Job> {
  await checkUpload(files);
  return answerTo(api.POST("/api/v1/checks", asForm({ ...between, title, files: [] }, { files })));
}
