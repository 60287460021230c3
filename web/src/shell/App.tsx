import { useQuery } from "@tanstack/react-query";
import { Suspense, useEffect, useMemo, useState, type ReactNode } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useLocation } from "wouter";
import { answerTo, api, isRefusal } from "../api/client";
import type { ServedRepository } from "../api/types";
import { Empty } from "../components/Empty";
import { Loaded, Loading } from "../components/Loaded";
import { replaceParams, useParams } from "../lib/url";
import { Header } from "./Header";
import { IndexStatus } from "./IndexStatus";
import { LinksContext, linksFor } from "./links";
import { Pages } from "./Pages";
import { TokenForm } from "./TokenForm";
import "./shell.css";

export function App(): ReactNode {
  const [path] = useLocation();
  const repositories = useQuery({
    queryKey: ["repositories"],
    queryFn: () => answerTo(api.GET("/api/v1/repositories")),
    refetchInterval: (query) => (query.state.data?.some(isBuilding) ? 1000 : false),
  });
  const served = repositories.data ?? [];
  const name = useRepositoryName(served);
  const current = served.find((repository) => repository.name === name);
  const links = useMemo(() => linksFor(name), [name]);
  return (
    <LinksContext value={links}>
      <Header repositories={served} />
      <main id="main" className="stack" tabIndex={-1}>
        {current && <IndexStatus repository={current} />}
        <ErrorBoundary resetKeys={[path]} fallback={<Crashed />}>
          <Suspense fallback={<Loading />}>
            {isRefusal(repositories.error, "token-needed") ? (
              <TokenForm />
            ) : (
              <Loaded query={repositories}>{() => <Pages served={served} />}</Loaded>
            )}
          </Suspense>
        </ErrorBoundary>
      </main>
    </LinksContext>
  );
}

function isBuilding({ index, search }: ServedRepository): boolean {
  return index.state === "building" || (index.state === "ready" && search.state === "building");
}

/** The repository in the address; on a page that names none, the one last in view. */
function useRepositoryName(served: ServedRepository[]): string {
  const named = useParams().get("repo");
  const [last, setLast] = useState(named);
  if (named !== last && served.some(({ name }) => name === named)) setLast(named);
  const chosen = named ?? (served.find(({ name }) => name === last) ?? served[0])?.name ?? "";
  const isAmbiguous = named === null && served.length > 1;
  const [path] = useLocation();
  useEffect(() => {
    // Otherwise Back would show this page with whichever repository was picked later.
    if (isAmbiguous) replaceParams({ repo: chosen });
  }, [isAmbiguous, chosen, path]);
  return chosen;
}

function Crashed(): ReactNode {
  return (
    <Empty title="This page could not be shown">
      <p>If the server was upgraded, reloading fetches the new pages.</p>
      <button type="button" className="button" onClick={() => location.reload()}>
        Reload
      </button>
    </Empty>
  );
}
