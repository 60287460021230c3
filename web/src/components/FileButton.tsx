import { FileUp, FolderUp } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { picked, type PickedFile } from "../lib/files";

interface Props {
  label: string;
  picks: "file" | "files" | "folder";
  onFiles: (files: PickedFile[]) => void;
}

export function FileButton({ label, picks, onFiles }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" className="button" onClick={() => input.current?.click()}>
        {picks === "folder" ? <FolderUp /> : <FileUp />}
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={picks === "files"}
        {...(picks === "folder" && { webkitdirectory: "" })}
        onChange={({ target }) => {
          onFiles(Array.from(target.files ?? [], picked));
          // Picking the same file again must count as a change.
          target.value = "";
        }}
      />
    </>
  );
}
