import type { ReactNode } from "react";
import { Link } from "wouter";
import { useLinks } from "../shell/links";

export function SymbolLink({ name }: { name: string }): ReactNode {
  const links = useLinks();
  if (!links.repository) return <code>{name}</code>;
  return (
    <Link href={links.symbol(name)}>
      <code>{name}</code>
    </Link>
  );
}
