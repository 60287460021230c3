import type { ReactNode } from "react";
import { Link } from "wouter";
import type { DiffHunk } from "../api/types";
import { Some } from "../components/Some";
import { Hunks } from "./Hunks";

/** Some hunks under their file's name, which leads to `href` if there is one. */
export function FileHunks(props: { path: string; hunks: DiffHunk[]; href?: string }): ReactNode {
  const { path, hunks, href } = props;
  return (
    <div className="card file-hunks">
      <div className="card-header compact">
        <code>{href ? <Link href={href}>{path}</Link> : path}</code>
      </div>
      <Some items={hunks} first={3} noun="hunk">
        {(shown) => <Hunks path={path} hunks={shown} />}
      </Some>
    </div>
  );
}
