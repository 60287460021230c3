import type { ReactNode } from "react";
import { Link } from "wouter";
import { useLinks } from "../shell/links";

export function SymbolLink({ name }: { name: string }): ReactNode {
  return (
    <Link href={useLinks().symbol(name)}>
      <code>{name}</code>
    </Link>
  );
}
