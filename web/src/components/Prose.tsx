import type { ReactNode } from "react";
import { asSentence, inPageTerms, splitAtCode } from "../lib/wording";

/** A sentence from the server, with its code set as code. */
export function Prose({ text }: { text: string }): ReactNode {
  return splitAtCode(inPageTerms(text)).map((part, position) =>
    position % 2 === 0 ? part : <code key={position}>{part}</code>,
  );
}

/** An error or a warning. The server starts those in lower case. */
export function Complaint({ text }: { text: string }): ReactNode {
  return <Prose text={asSentence(text)} />;
}
