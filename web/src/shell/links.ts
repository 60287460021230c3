/** The repository in view, and the addresses of pages about it. */

import { createContext, use } from "react";
import { focusParams, type Focus } from "../diff/focus";
import { address, type Params } from "../lib/url";

export interface Links {
  repository: string;
  page: (path: string, params?: Params) => string;
  commit: (id: string, focus?: Focus) => string;
  symbol: (name: string) => string;
  search: (text: string) => string;
}

export function linksFor(repository: string): Links {
  const page: Links["page"] = (path, params) => address(path, { repo: repository, ...params });
  return {
    repository,
    page,
    commit: (id, focus) => page(`/commit/${id}`, focus && focusParams(focus)),
    symbol: (name) => page("/symbol", { name }),
    search: (q) => page("/search", { q }),
  };
}

export const LinksContext = createContext(linksFor(""));

export function useLinks(): Links {
  return use(LinksContext);
}
