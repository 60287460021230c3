import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { ServedRepository } from "../api/types";
import { plural } from "../lib/format";
import { pushParams } from "../lib/url";
import { Keys } from "./Keys";
import { linksFor, useLinks } from "./links";
import { SECTIONS } from "./sections";
import { ThemeButton } from "./ThemeButton";

export function Header({ repositories }: { repositories: ServedRepository[] }): ReactNode {
  const [path] = useLocation();
  const links = useLinks();
  return (
    <header className="header">
      <a className="visually-hidden" href="#main">
        Skip to the content
      </a>
      <Link className="brand" href={links.page("/")}>
        <img src="/favicon.svg" alt="" width={22} height={22} />
        Prequel
      </Link>
      <nav aria-label="Sections">
        {SECTIONS.map((section) => (
          <Link
            key={section.path}
            href={links.page(section.path)}
            aria-current={path.startsWith(section.path) ? "page" : undefined}
          >
            {section.name}
          </Link>
        ))}
      </nav>
      <div className="header-tools">
        <RepositoryChoice repositories={repositories} />
        <Keys />
        <ThemeButton />
      </div>
    </header>
  );
}

function RepositoryChoice({ repositories }: { repositories: ServedRepository[] }): ReactNode {
  const { repository } = useLinks();
  const [path, navigate] = useLocation();
  const current = repositories.find(({ name }) => name === repository);
  if (repositories.length === 0) return null;
  if (current && repositories.length === 1) {
    const { commits } = current;
    const size = commits === null ? undefined : `${plural(commits, "commit")} indexed`;
    return (
      <span className="muted truncate" title={size}>
        <FolderGit2 /> {current.name}
      </span>
    );
  }
  function choose(name: string) {
    // A report, a port's versions and its job all belong to the repository that is being left.
    if (path.startsWith("/port")) navigate(linksFor(name).page("/port"));
    else pushParams({ repo: name, page: null });
  }
  return (
    <select
      className="input"
      aria-label="Repository"
      value={repository}
      onChange={(event) => choose(event.target.value)}
    >
      {!current && <option value={repository}>{repository} (not served)</option>}
      {repositories.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
