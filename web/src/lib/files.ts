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
