/** Forms with files, checked against the server's limits before anything is sent. */

import type { PickedFile } from "../lib/files";
import { formatBytes, formatCount } from "../lib/format";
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

export function checkLimits(files: PickedFile[], limits: Limits | undefined): void {
  if (limits && (files.length > limits.upload_files || sizeOf(files) > limits.upload_bytes)) {
    const advice = "Send less, or use the command line.";
    throw new Error(`An upload can hold at most ${describeLimits(limits)}. ${advice}`);
  }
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
