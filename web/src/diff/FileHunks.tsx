import type { ReactNode } from "react";
import { Link } from "wouter";
import type { DiffHunk } from "../api/types";
import { Some } from "../components/Some";
import { Hunks } from "./Hunks";

interface Props {
  path: string;
  hunks: DiffHunk[];
  href?: string;
  /** How many hunks to show before the reader asks for more. */
  first?: number;
}

/** Some hunks under their file's name, which leads to `href` if there is one. */
export function FileHunks({ path, hunks, href, first = 3 }: Props): ReactNode {
  return (
    <div className="card file-hunks">
      <div className="card-header compact">
        <code>{href ? <Link href={href}>{path}</Link> : path}</code>
      </div>
      <Some items={hunks} first={first} noun="hunk" name={path}>
        {(shown) => <Hunks path={path} hunks={shown} />}
      </Some>
    </div>
  );
}
