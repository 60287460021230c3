/** Forms with files, checked before anything is sent. */

import type { PickedFile } from "../lib/files";
import { formatBytes, formatCount, plural } from "../lib/format";
import { cache } from "./cache";
import { answerTo, api } from "./client";
import type { Limits } from "./types";

export const serviceQuery = {
  queryKey: ["service"],
  queryFn: () => answerTo(api.GET("/api/v1/service")),
  staleTime: Infinity,
};

export function describeLimits(limits: Limits): string {
  return `${formatCount(limits.upload_files)} files and ${formatBytes(limits.upload_bytes)}`;
}

export function sizeOf(files: PickedFile[]): number {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

/** A browser will not read a file that changed after it was picked, and calls that a network fault. */
export class ChangedOnDisk extends Error {
  constructor(readonly files: PickedFile[]) {
    const [first, others] = [files[0]?.path ?? "", files.length - 1];
    const names = others > 0 ? `\`${first}\` and ${plural(others, "other file")}` : `\`${first}\``;
    super(`${names} changed on disk after being picked. Pick again, to send what is there now.`);
  }
}

/** Throws if the files cannot be sent. */
export async function checkUpload(files: PickedFile[]): Promise<void> {
  const { limits } = await cache.query(serviceQuery);
  if (files.length > limits.upload_files || sizeOf(files) > limits.upload_bytes) {
    const advice = "Send less, or use the command line.";
    throw new Error(`An upload can hold at most ${describeLimits(limits)}. ${advice}`);
  }
  const areIntact = await Promise.all(files.map(({ file }) => isIntact(file)));
  const changed = files.filter((_, position) => !areIntact[position]);
  if (changed.length > 0) throw new ChangedOnDisk(changed);
}

async function isIntact(file: File): Promise<boolean> {
  const content = await file.arrayBuffer().catch(() => undefined);
  return content?.byteLength === file.size;
}

/**
 * Request options that send `fields` and `files` as a form. The generated types call a file a
 * string, so files cannot be in the typed body.
 */
export function asForm<Fields extends object>(
  fields: Fields,
  files: Record<string, PickedFile[]>,
): { body: Fields; bodySerializer: () => FormData } {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (name in files) continue;
    for (const item of [value].flat()) if (item !== "") form.append(name, String(item));
  }
  for (const [name, list] of Object.entries(files)) {
    for (const { file, path } of list) form.append(name, file, path);
  }
  return { body: fields, bodySerializer: () => form };
}
