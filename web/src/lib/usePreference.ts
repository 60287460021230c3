import { useState } from "react";
import { recall, remember } from "./storage";

/** A choice that this browser remembers. The first option is the default. */
export function usePreference<Value extends string>(
  key: string,
  options: readonly [Value, ...Value[]],
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => options.find((option) => option === recall(key)) ?? options[0],
  );
  return [
    value,
    (chosen) => {
      remember(key, chosen);
      setValue(chosen);
    },
  ];
}
