import type { ButtonHTMLAttributes, ReactNode } from "react";

/** A button that submits or starts something, which a double click must not do twice. */
export function ActionButton(props: ButtonHTMLAttributes<HTMLButtonElement>): ReactNode {
  return (
    <button
      {...props}
      onClick={(event) => {
        if (event.detail > 1) event.preventDefault();
        else props.onClick?.(event);
      }}
    />
  );
}
