/** Reads and edits search text term by term. A quoted phrase is part of its term. */

export function termsOf(text: string): string[] {
  return text.match(/(?:"[^"]*"?|[^\s"])+/g) ?? [];
}

export function hasTerm(text: string, term: string): boolean {
  return termsOf(text).includes(term);
}

export function toggleTerm(text: string, term: string): string {
  const others = termsOf(text).filter((other) => other !== term);
  return (hasTerm(text, term) ? others : [...others, term]).join(" ");
}

/** The identifiers that the search asks for, which are worth marking in a diff. */
export function identifiersIn(text: string): string[] {
  const names = termsOf(text).flatMap(
    (term) => /^(?:added:|removed:|(?=\w*_))(\w+)$/.exec(term)?.[1] ?? [],
  );
  return [...new Set(names)];
}
