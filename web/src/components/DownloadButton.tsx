import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../api/useAction";
import { ActionButton } from "./ActionButton";
import { Complaint } from "./Prose";

interface Props {
  label: string;
  fileName: string;
  className?: string;
  title?: string;
  disabled?: boolean;
  /** A plain link could not send the token. */
  content: () => Promise<Blob | string>;
}

export function DownloadButton(props: Props): ReactNode {
  const { label, fileName, className = "button", title, disabled, content } = props;
  const save = useAction({ mutationFn: content, onSuccess: (file) => offer(fileName, file) });
  return (
    <>
      <ActionButton
        className={className}
        title={title}
        disabled={disabled}
        onClick={() => save.run()}
      >
        <Download /> {label}
      </ActionButton>
      {save.error && (
        <span className="bad small" role="alert">
          <Complaint text={save.error.message} />
        </span>
      )}
    </>
  );
}

function offer(name: string, content: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
