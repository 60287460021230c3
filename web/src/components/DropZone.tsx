import { Files, X } from "lucide-react";
import type { ReactNode } from "react";
import { sizeOf } from "../api/uploads";
import { useDrop, type PickedFile } from "../lib/files";
import { formatBytes, plural } from "../lib/format";
import { FileButton } from "./FileButton";

const NAMES_SHOWN = 12;

interface Props {
  invitation: string;
  files: PickedFile[];
  onChange: (files: PickedFile[]) => void;
}

/** Takes files or a folder, dropped or picked. */
export function DropZone({ invitation, files, onChange }: Props): ReactNode {
  return (
    <div {...useDrop(onChange)}>
      {files.length > 0 ? (
        <Picked files={files} onClear={() => onChange([])} />
      ) : (
        <div className="drop-zone row">
          <span className="muted grow">{invitation}</span>
          <FileButton label="Pick a folder" picks="folder" onFiles={onChange} />
          <FileButton label="Pick files" picks="files" onFiles={onChange} />
        </div>
      )}
    </div>
  );
}

export function Picked(props: { files: PickedFile[]; onClear: () => void }): ReactNode {
  const { files, onClear } = props;
  const names = files.slice(0, NAMES_SHOWN).map(({ path }) => path);
  return (
    <div className="drop-zone filled row">
      <Files />
      <code className="grow truncate">{names.join(", ")}</code>
      <span className="muted small">
        {plural(files.length, "file")}, {formatBytes(sizeOf(files))}
      </span>
      <button type="button" className="button quiet" aria-label="Remove" onClick={onClear}>
        <X />
      </button>
    </div>
  );
}
