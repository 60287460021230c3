import type { PickedFile } from "../../lib/files";
import { replaceParams, useParams } from "../../lib/url";
import { useKept } from "../../lib/useKept";
import { useLinks } from "../../shell/links";

/** Pasted text, or a file. A file is sent as it is, because the server knows more encodings. */
export type Log = string | PickedFile;

interface Field<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

interface PortDraft {
  log: Field<Log>;
  driver: Field<PickedFile[]>;
  from: Field<string[]>;
  to: Field<string[]>;
}

/** What is in the Port form. It outlasts the page. */
export function usePortDraft(): PortDraft {
  const [log, setLog] = useKept<Log>("port log", "");
  const [driver, setDriver] = useKept<PickedFile[]>("port driver", []);
  return {
    log: { value: log, onChange: setLog },
    driver: { value: driver, onChange: setDriver },
    from: useVersions("from"),
    to: useVersions("to"),
  };
}

/** The versions in the address, or else those last chosen for this repository. */
function useVersions(name: string): Field<string[]> {
  const [kept, keep] = useKept<string[]>(`port ${name} in ${useLinks().repository}`, []);
  const inAddress = useParams().getAll(name);
  return {
    value: inAddress.length > 0 ? inAddress : kept,
    onChange(versions) {
      const chosen = [...new Set(versions)].filter(Boolean);
      keep(chosen);
      replaceParams({ [name]: chosen });
    },
  };
}
