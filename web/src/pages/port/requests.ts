/** Starts the jobs of the Port page. */

import { cache } from "../../api/cache";
import { answerTo, api } from "../../api/client";
import type { Job } from "../../api/types";
import { asForm, checkLimits, serviceQuery } from "../../api/uploads";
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
  text: Log = "",
): Promise<Job> {
  const file = typeof text === "string" ? { path: "log", file: new File([text], "") } : text;
  const log = text === "" ? [] : [file];
  checkLimits([...log, ...files], (await cache.query(serviceQuery)).limits);
  return answerTo(api.POST("/api/v1/ports", asForm(between, { log, files })));
}

export async function startCheck(between: Between<string[]>, files: PickedFile[]): Promise<Job> {
  checkLimits(files, (await cache.query(serviceQuery)).limits);
  return answerTo(api.POST("/api/v1/checks", asForm({ ...between, files: [] }, { files })));
}
