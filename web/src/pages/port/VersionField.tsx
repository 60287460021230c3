import type { ReactNode } from "react";
import { useLinks } from "../../shell/links";
import { useServedVersions } from "./useServedVersions";

interface Props {
  label: string;
  /** What the empty choice is called. */
  automatic: string;
  required?: boolean;
  value: string;
  /** Versions that other fields hold, and that this one cannot take too. */
  taken?: string[];
  onChange: (version: string) => void;
}

export function VersionField(props: Props): ReactNode {
  const { label, automatic, required, value, taken = [], onChange } = props;
  const { kernels, tags } = useServedVersions(useLinks().repository);
  const group = (title: string, names: string[]) => {
    const options = names.toReversed().map((name) => (
      <option key={name} disabled={name !== value && taken.includes(name)}>
        {name}
      </option>
    ));
    return options.length > 0 && <optgroup label={title}>{options}</optgroup>;
  };
  return (
    <label className="field">
      <span>{label}</span>
      <select
        className="input"
        required={required}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      >
        <option value="">{automatic}</option>
        {value && ![...kernels, ...tags].includes(value) && <option>{value}</option>}
        {group("Kernels", kernels)}
        {group(
          "Releases",
          tags.filter((name) => !name.includes("-rc")),
        )}
        {group(
          "Release candidates",
          tags.filter((name) => name.includes("-rc")),
        )}
      </select>
    </label>
  );
}
