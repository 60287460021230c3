import { Files, X } from "lucide-react";
import type { ReactNode } from "react";
import { sizeOf } from "../api/uploads";
import { useDrop, type PickedFile } from "../lib/files";
import { formatBytes, plural } from "../lib/format";
import { FileButton } from "./FileButton";

const NAMES_SHOWN = 12;

interface Props {
  invitation: string;
  onFiles: (files: PickedFile[]) => void;
  /** What has been picked so far. */
  children: ReactNode;
}

/** Takes files or a folder, dropped or picked. */
export function DropZone({ invitation, onFiles, children }: Props): ReactNode {
  return (
    <div className="stack tight" {...useDrop(onFiles)}>
      {children}
      <div className="drop-zone row">
        <span className="muted grow">{invitation}</span>
        <FileButton label="Pick a folder" picks="folder" onFiles={onFiles} />
        <FileButton label="Pick files" picks="files" onFiles={onFiles} />
      </div>
    </div>
  );
}

export function Picked(props: {
  name?: string;
  files: PickedFile[];
  onClear: () => void;
  /** More buttons. */
  children?: ReactNode;
}): ReactNode {
  const { files, onClear } = props;
  const name =
    props.name ??
    files
      .slice(0, NAMES_SHOWN)
      .map(({ path }) => path)
      .join(", ");
  return (
    <div className="drop-zone filled row">
      <Files />
      <code className="grow truncate">{name}</code>
      <span className="muted small">
        {plural(files.length, "file")}, {formatBytes(sizeOf(files))}
      </span>
      {props.children}
      <button
        type="button"
        className="button quiet"
        aria-label={`Remove ${name}`}
        onClick={onClear}
      >
        <X />
      </button>
    </div>
  );
}
