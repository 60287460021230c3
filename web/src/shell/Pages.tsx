import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode } from "react";
import { Redirect, Route, Switch } from "wouter";
import type { ServedRepository } from "../api/types";
import { serviceQuery } from "../api/uploads";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { AuditPage } from "../pages/audit/AuditPage";
import { RulePage } from "../pages/audit/RulePage";
import { ScanPage } from "../pages/audit/ScanPage";
import { CommitPage } from "../pages/commit/CommitPage";
import { PortPage } from "../pages/port/PortPage";
import { ReportPage } from "../pages/port/ReportPage";
import { SearchPage } from "../pages/search/SearchPage";
import { SymbolPage } from "../pages/symbol/SymbolPage";
import { useLinks } from "./links";

// The editor is as large as all the rest.
const QueryPage = lazy(async () => ({
  default: (await import("../pages/query/QueryPage")).QueryPage,
}));

/** Which page an address shows. Audits, reports and ports between kernels need no repository. */
export function Pages({ served }: { served: ServedRepository[] }): ReactNode {
  const links = useLinks();
  const isServed = served.some(({ name }) => name === links.repository);
  const service = useQuery(serviceQuery);
  const canPort = links.repository ? isServed : Boolean(service.data?.kernels.length);
  const ofRepository = (page: ReactNode) => (isServed ? page : <NoRepository />);
  return (
    <Switch>
      <Route path="/">
        <Loaded query={service}>
          {() => <Redirect replace to={links.page(canPort ? "/port" : "/audit")} />}
        </Loaded>
      </Route>
      <Route path="/port">
        <Loaded query={service}>{() => (canPort ? <PortPage /> : <NoRepository />)}</Loaded>
      </Route>
      <Route path="/port/:id">{({ id }) => <ReportPage key={id} id={id} />}</Route>
      <Route path="/search">{ofRepository(<SearchPage canSearchAll={served.length > 1} />)}</Route>
      <Route path="/query">{ofRepository(<QueryPage />)}</Route>
      <Route path="/symbol">{ofRepository(<SymbolPage />)}</Route>
      <Route path="/commit/:id">{({ id }) => ofRepository(<CommitPage key={id} id={id} />)}</Route>
      <Route path="/audit">
        <AuditPage />
      </Route>
      <Route path="/audit/rules/:id">{({ id }) => <RulePage id={id} />}</Route>
      <Route path={/^\/audit\/(?<id>\d{1,15})$/}>
        {({ id }) => <ScanPage key={id} id={Number(id)} />}
      </Route>
      <Route>
        <Empty title="No such page">
          <p>Check the address, or pick a page above.</p>
        </Empty>
      </Route>
    </Switch>
  );
}

function NoRepository(): ReactNode {
  const { repository } = useLinks();
  return (
    <Empty title={repository ? `This server has no repository “${repository}”` : "No repository"}>
      <p>
        This page reads a git history. Serve one with <code>prequel serve --repo DIR</code>.
      </p>
      {repository && <a href={location.pathname}>Use the first repository instead</a>}
    </Empty>
  );
}
