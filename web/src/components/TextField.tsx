import type { ReactNode } from "react";

interface Props {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

export function TextField({ label, placeholder, value, onChange }: Props): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input
        className="input"
        placeholder={placeholder}
        spellCheck={false}
        autoCapitalize="off"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
