/** The server's messages are written for the command line too. This puts them in a page's terms. */

/** The label of the field that stands for each option. */
export const FIELDS = {
  "--from": "Written for",
  "--to": "Failed against",
  "--source": "Driver",
  "--range": "Range",
  "--path": "In paths",
  "--exclude": "Except",
  "--openssl": "OpenSSL version",
} as const;

/** Code and quoted text are matched too, so that nothing in them is taken for an option. */
const QUOTED_OR_OPTION = /`[^`]*`|(?<!\w)'[^']*'|"[^"]*"|(?<![\w-])(--[a-z][a-z-]+)/g;
const CLAUSE_END = /; (?=[^`]*(?:`[^`]*`[^`]*)*$)/;

const labels: Partial<Record<string, string>> = FIELDS;

/** Options become their fields' labels. Advice about an option that no page has is left out. */
export function inPageTerms(message: string): string {
  const [cause = "", ...advice] = message.split(CLAUSE_END);
  const canBeFollowed = (clause: string) =>
    [...clause.matchAll(QUOTED_OR_OPTION)].every(([, option]) => !option || labels[option]);
  return [cause, ...advice.filter(canBeFollowed)]
    .join("; ")
    .replace(QUOTED_OR_OPTION, (text) => (labels[text] ? `“${labels[text]}”` : text));
}

/** Plain text and code in turn, starting with plain text. Backticks mark the code. */
export function splitAtCode(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

/** Starts with a capital, unless the first word is a name such as `net.c` or `spi_sync`. */
export function asSentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
