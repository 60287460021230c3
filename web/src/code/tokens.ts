/** Splits lines of C into tokens for colouring. The lines may be any excerpt of a file. */

export type TokenKind = "plain" | "name" | "call" | "constant" | "keyword" | "literal" | "comment";

export interface Token {
  kind: TokenKind;
  text: string;
}

export const C_KEYWORDS = new Set(
  `asm auto bool break case char const continue default do double else enum extern false float for
  goto if inline int long register restrict return short signed sizeof static struct switch true
  typedef typeof union unsigned void volatile while NULL`.split(/\s+/),
);

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))`,
    String.raw`(?<directive>^\s*#\s*[a-z]+)`,
    String.raw`(?<literal>"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)+'|<(?<=include\s*<)[^>]*>|\d[\w.]*)`,
    String.raw`(?<word>[A-Za-z_]\w*)(?=(?<call>\s*\()?)`,
    String.raw`\s+|.`,
  ].join("|"),
  "gsu",
);

export function isC(path: string): boolean {
  return /\.(?:[ch]|[ch]pp|[ch]xx|cc|hh|cocci)$/.test(path);
}

/** Words and single marks with no colour, so that changes in any text can still be marked. */
export function plainTokens(line: string): Token[] {
  return (line.match(/\w+|\s+|./gsu) ?? []).map((text) => ({ kind: "plain", text }));
}

export function cTokens(lines: string[]): Token[][] {
  let inComment = startsInComment(lines);
  return lines.map((line) => {
    const tokens: Token[] = [];
    let rest = line;
    if (inComment) {
      const close = line.indexOf("*/");
      inComment = close < 0;
      const end = inComment ? line.length : close + 2;
      tokens.push({ kind: "comment", text: line.slice(0, end) });
      rest = line.slice(end);
    }
    for (const match of rest.matchAll(TOKEN)) {
      const token = { kind: kindOf(match.groups ?? {}), text: match[0] };
      inComment = token.kind === "comment" && /^\/\*(?!.*\*\/$)/s.test(token.text);
      tokens.push(token);
    }
    return tokens;
  });
}

/** An excerpt does not show where its first comment began: go by a leading star or a lone end. */
function startsInComment(lines: string[]): boolean {
  const first = /\/\*|\*\//.exec(lines.join("\n"));
  return first?.[0] === "*/" || /^\s+\*(?:\s|$)/.test(lines[0] ?? "");
}

function kindOf(groups: Partial<Record<string, string>>): TokenKind {
  const { comment, directive, literal, word, call } = groups;
  if (comment) return "comment";
  if (literal) return "literal";
  if (directive) return "keyword";
  if (!word) return "plain";
  if (C_KEYWORDS.has(word)) return "keyword";
  if (call) return "call";
  return /^[A-Z][A-Z\d_]+$/.test(word) ? "constant" : "name";
}
