import { Check, Copy } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  text: string;
  label: string;
  /** Show the icon alone. */
  quiet?: boolean;
}

export function CopyButton({ text, label, quiet = false }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      // Browsers withhold the clipboard from plain HTTP, except on localhost.
      window.prompt("Copy this:", text);
    }
  }
  return (
    <button
      type="button"
      className={quiet ? "button quiet" : "button"}
      title={label}
      aria-label={label}
      onClick={() => void copy()}
    >
      {copied ? <Check className="good" /> : <Copy />}
      {!quiet && label}
    </button>
  );
}
