import { useMemo, type ReactNode } from "react";
import { Some } from "../components/Some";
import { FileHunks } from "./FileHunks";
import { filesOfPatch } from "./patch";

/** A unified diff, file by file. Unless it is `whole`, it starts with a few hunks of a few. */
export function PatchFiles({ diff, whole }: { diff: string; whole?: boolean }): ReactNode {
  const files = useMemo(() => filesOfPatch(diff), [diff]);
  const first = whole ? Infinity : 3;
  return (
    <Some items={files} first={first} noun="file">
      {(shown) => shown.map((file) => <FileHunks key={file.path} {...file} first={first} />)}
    </Some>
  );
}
