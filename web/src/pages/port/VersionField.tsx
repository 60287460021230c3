import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answerTo, api } from "../../api/client";
import { useLinks } from "../../shell/links";

interface Props {
  label: string;
  /** What the empty choice is called. */
  automatic: string;
  value: string;
  onChange: (version: string) => void;
}

export function VersionField({ label, automatic, value, onChange }: Props): ReactNode {
  const { repository } = useLinks();
  const { data: releases = [] } = useQuery({
    queryKey: ["releases", repository],
    queryFn: () => {
      const params = { path: { repository } };
      return answerTo(api.GET("/api/v1/repositories/{repository}/releases", { params }));
    },
  });
  const group = (title: string, candidates: boolean) => {
    const tags = releases.filter((tag) => tag.name.includes("-rc") === candidates).reverse();
    const options = tags.map((tag) => <option key={tag.name}>{tag.name}</option>);
    return options.length > 0 && <optgroup label={title}>{options}</optgroup>;
  };
  return (
    <label className="field">
      <span>{label}</span>
      <select className="input" value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{automatic}</option>
        {value && !releases.some((tag) => tag.name === value) && <option>{value}</option>}
        {group("Releases", false)}
        {group("Release candidates", true)}
      </select>
    </label>
  );
}
