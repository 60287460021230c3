import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { inPageTerms } from "../lib/wording";
import { ActionButton } from "./ActionButton";

export function DeleteButton(props: { what: string; remove: () => Promise<void> }): ReactNode {
  const { mutate } = useMutation({
    mutationFn: props.remove,
    onError: (error) => window.alert(inPageTerms(error.message)),
  });
  const label = `Delete this ${props.what}`;
  return (
    <ActionButton
      type="button"
      className="button quiet"
      title={label}
      aria-label={label}
      onClick={() => {
        if (window.confirm(`${label} for everyone?`)) mutate();
      }}
    >
      <Trash2 />
    </ActionButton>
  );
}
