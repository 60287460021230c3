import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";

export function DeleteButton(props: { what: string; remove: () => Promise<void> }): ReactNode {
  const { mutate } = useMutation({
    mutationFn: props.remove,
    onError: (error) => window.alert(error.message),
  });
  const label = `Delete this ${props.what}`;
  return (
    <button
      type="button"
      className="button quiet"
      title={label}
      aria-label={label}
      onClick={() => {
        if (window.confirm(`${label} for everyone?`)) mutate();
      }}
    >
      <Trash2 />
    </button>
  );
}
