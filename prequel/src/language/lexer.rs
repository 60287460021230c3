//! Cuts a rule's pattern into C tokens, dots and alternatives, each with its line's mark.

use prequel_syntax::{Token, TokenKind, lexer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Parsed, fault, unsupported};
use super::sections::{Section, Source};
use super::{Side, Tag, VariableKind};

/// The matcher's recursion is as deep as a pattern is long.
const MAX_TOKENS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    C(TokenKind),
    /// The metavariable of this number.
    Variable(usize),
    Dots,
    NestOpen,
    NestClose,
    Open,
    Or,
    And,
    Close,
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub kind: Kind,
    pub text: String,
    pub offset: usize,
    pub line: u32,
    /// `Before` on a `-` line, `After` on a `+` line.
    pub mark: Option<Side>,
    pub tag: Tag,
}

impl Lexeme {
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::C(_)) && self.text == text
    }
}

pub(super) fn lex(
    source: &Source,
    section: &Section,
    variable_named: impl Fn(&str) -> Option<(usize, VariableKind)>,
) -> Parsed<Vec<Lexeme>> {
    let margin = Margin::read(source, section)?;
    let base = section.body.start;
    let tokens: Vec<Token> = lexer::tokens(&margin.body).collect();
    let mut lexemes = Vec::new();
    let mut rest = &tokens[..];
    while let Some(token) = rest.first() {
        let offset = base + token.range.start;
        if lexemes.len() == MAX_TOKENS {
            return fault(
                offset,
                format!("a pattern may have at most {MAX_TOKENS} tokens; split the rule"),
            );
        }
        let (kind, count) = classify(rest, &margin.body);
        let written = &margin.body[token.range.start..rest[count - 1].range.end];
        let text = match token.kind {
            TokenKind::DirectiveStart => format!(
                "#{}",
                String::from_utf8_lossy(lexer::directive_name(written))
            ),
            _ => String::from_utf8_lossy(written).into_owned(),
        };
        refuse_stray(kind, &text, offset)?;
        let line = source.lines.line(offset);
        // With `expression dev;`, the last name of `pdev->dev` is still a member.
        let is_member_or_tag = lexemes.last().is_some_and(|last: &Lexeme| {
            [".", "->", "struct", "union", "enum"]
                .iter()
                .any(|text| last.is(text))
        });
        let variable = variable_named(&text)
            .filter(|(_, kind)| !is_member_or_tag || *kind == VariableKind::Identifier);
        lexemes.push(Lexeme {
            kind: variable.map_or(kind, |(id, _)| Kind::Variable(id)),
            text,
            offset,
            line,
            mark: margin.marks.get(&line).copied(),
            tag: Tag::default(),
        });
        rest = &rest[count..];
    }
    find_alternatives(&mut lexemes, &margin.first_columns);
    Ok(lexemes)
}

/// The first column of a pattern.
struct Margin {
    /// The pattern with its marks blanked out.
    body: Vec<u8>,
    marks: FxHashMap<u32, Side>,
    first_columns: FxHashSet<usize>,
}

impl Margin {
    fn read(source: &Source, section: &Section) -> Parsed<Self> {
        let mut margin = Self {
            body: source.bytes[section.body.clone()].to_vec(),
            marks: FxHashMap::default(),
            first_columns: FxHashSet::default(),
        };
        let mut start = section.body.start;
        for line in source.bytes[section.body.clone()].split_inclusive(|byte| *byte == b'\n') {
            let blanks = line.len() - line.trim_ascii_start().len();
            // A pattern may start on the line of its `@@`.
            let column = if start == section.body.start {
                blanks
            } else {
                blanks.min(section.indent)
            };
            let offset = start + column;
            let mark = match &line[column..] {
                [b'-', b'>', ..] => None,
                [b'-', ..] => Some((Side::Before, 1)),
                [b'+', b'+', ..] => Some((Side::After, 2)),
                [b'+', ..] => Some((Side::After, 1)),
                [b'*', ..] => {
                    return unsupported(
                        offset,
                        "the mark `*`",
                        "use `-`, `+` or no mark, and indent a C `*`",
                    );
                }
                [b'?', ..] => {
                    return unsupported(offset, "the mark `?`", "remove the optional line");
                }
                _ => None,
            };
            if let Some((side, width)) = mark {
                margin.marks.insert(source.lines.line(offset), side);
                margin.body[offset - section.body.start..][..width].fill(b' ');
            }
            margin.first_columns.insert(offset);
            start += line.len();
        }
        Ok(margin)
    }
}

/// The kind of the first lexeme, and how many of C's tokens spell it.
fn classify(tokens: &[Token], body: &[u8]) -> (Kind, usize) {
    const SPELLINGS: [(&str, Kind); 9] = [
        ("<+...", Kind::NestOpen),
        ("<...", Kind::NestOpen),
        ("...+>", Kind::NestClose),
        ("...>", Kind::NestClose),
        ("...", Kind::Dots),
        ("\\(", Kind::Open),
        ("\\|", Kind::Or),
        ("\\&", Kind::And),
        ("\\)", Kind::Close),
    ];
    let first = &tokens[0];
    let spelled = SPELLINGS.iter().find_map(|(spelling, kind)| {
        let end = first.range.start + spelling.len();
        let last = tokens
            .iter()
            .take(3)
            .position(|token| token.range.end == end)?;
        (&body[first.range.start..end] == spelling.as_bytes()).then_some((*kind, last + 1))
    });
    spelled.unwrap_or((Kind::C(first.kind), 1))
}

fn refuse_stray(kind: Kind, text: &str, offset: usize) -> Parsed<()> {
    match (kind, text) {
        (Kind::C(TokenKind::Other), "@") => unsupported(
            offset,
            "positions (`@p`)",
            "a new rule's `@` goes first on its line",
        ),
        (Kind::C(TokenKind::Other), _) if text.starts_with(['"', '\'', '<']) => {
            fault(offset, "this quote is never closed")
        }
        (Kind::C(TokenKind::Other | TokenKind::Comment), _) => fault(
            offset,
            format!("`{}` is not C; remove it", text.escape_debug()),
        ),
        _ => Ok(()),
    }
}

/// Turns `(`, `|`, `&` and `)` in the first column into the parts of alternatives. A parenthesis
/// that closes on its own line, or that has no partner in that column, stays C's.
fn find_alternatives(lexemes: &mut [Lexeme], first_columns: &FxHashSet<usize>) {
    let mut open: Vec<Vec<(usize, Kind)>> = Vec::new();
    for index in 0..lexemes.len() {
        if !first_columns.contains(&lexemes[index].offset) {
            continue;
        }
        match (lexemes[index].text.as_str(), open.last_mut()) {
            ("(", _) if !closes_on_its_line(&lexemes[index..]) => {
                open.push(vec![(index, Kind::Open)])
            }
            ("|", Some(parts)) => parts.push((index, Kind::Or)),
            ("|", None) => lexemes[index].kind = Kind::Or,
            ("&", Some(parts)) => parts.push((index, Kind::And)),
            (")", Some(_)) => {
                lexemes[index].kind = Kind::Close;
                for (part, kind) in open.pop().unwrap_or_default() {
                    lexemes[part].kind = kind;
                }
            }
            _ => {}
        }
    }
}

fn closes_on_its_line(lexemes: &[Lexeme]) -> bool {
    let mut depth = 0;
    let mut same_line = lexemes
        .iter()
        .take_while(|lexeme| lexeme.line == lexemes[0].line);
    same_line.any(|lexeme| {
        depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        depth == 0
    })
}
