import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import { serviceQuery } from "../../api/uploads";
import { useLinks } from "../../shell/links";

interface Props {
  label: string;
  /** What the empty choice is called. */
  automatic: string;
  required?: boolean;
  value: string;
  onChange: (version: string) => void;
}

export function VersionField({ label, automatic, required, value, onChange }: Props): ReactNode {
  const { repository } = useLinks();
  const { data: releases = [] } = useQuery({
    queryKey: ["releases", repository],
    queryFn: () => {
      const params = { path: { repository } };
      return answerTo(api.GET("/api/v1/repositories/{repository}/releases", { params }));
    },
    enabled: repository !== "",
  });
  const kernels = useQuery(serviceQuery).data?.kernels ?? [];
  const tags = releases.map(({ name }) => name).filter((name) => !kernels.includes(name));
  const group = (title: string, names: string[]) => {
    const options = names.toReversed().map((name) => <option key={name}>{name}</option>);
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
