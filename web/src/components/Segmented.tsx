import type { ReactNode } from "react";

interface Props<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A choice of one among a few. */
export function Segmented<Value extends string>(props: Props<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  return (
    <div className="segmented" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {options[option]}
        </button>
      ))}
    </div>
  );
}
