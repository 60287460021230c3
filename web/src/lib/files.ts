/** Files that the user picks or drops, with their paths inside a folder. */

import { fromEvent } from "file-selector";
import { useState, type DragEvent, type HTMLAttributes } from "react";

export interface PickedFile {
  path: string;
  file: File;
}

export function picked(file: File & { path?: string }): PickedFile {
  const path = file.webkitRelativePath || (file.path ?? file.name);
  return { path: path.replace(/^\.?\//, ""), file };
}

/** Attributes that make an element accept dropped files and folders. */
export function useDrop(
  onFiles: (files: PickedFile[]) => void,
): HTMLAttributes<HTMLElement> & { "data-dragging": boolean } {
  const [dragging, setDragging] = useState(false);
  const claim = (event: DragEvent) => {
    const hasFiles = event.dataTransfer.types.includes("Files");
    if (hasFiles) event.preventDefault();
    return hasFiles;
  };
  return {
    "data-dragging": dragging,
    onDragOver: (event) => setDragging(claim(event)),
    onDragLeave: () => setDragging(false),
    onDrop: (event) => {
      setDragging(false);
      if (!claim(event)) return;
      void fromEvent(event.nativeEvent).then((items) =>
        onFiles(items.filter((item) => item instanceof File).map(picked)),
      );
    },
  };
}

/** The file or folder that was picked, of which this file is a part. */
export function rootOf({ path }: PickedFile): string {
  return path.split("/", 1)[0] ?? path;
}

/** Both lots. A new file or folder whose name is taken gets a number, unless it is the same. */
export function withMore(files: PickedFile[], more: PickedFile[]): PickedFile[] {
  const identity = ({ path, file }: PickedFile) => `${file.size} ${file.lastModified} ${path}`;
  const known = new Set(files.map(identity));
  const taken = new Set(files.map(rootOf));
  const names = new Map<string, string>();
  for (const root of new Set(more.filter((file) => !known.has(identity(file))).map(rootOf))) {
    let name = root;
    for (let number = 2; taken.has(name); number++) name = `${number}-${root}`;
    taken.add(name);
    names.set(root, name);
  }
  const added = more.flatMap((file) => {
    const name = names.get(rootOf(file));
    return name ? { ...file, path: name + file.path.slice(rootOf(file).length) } : [];
  });
  return [...files, ...added];
}
