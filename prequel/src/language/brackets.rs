//! Nests a pattern's lexemes by their brackets.

use super::error::{Parsed, fault};
use super::lexer::{Kind, Lexeme};

/// How deep brackets, alternatives and conditions may nest.
pub(super) const MAX_DEPTH: usize = 32;

/// A lexeme, or a pair of brackets with what they hold.
pub(super) struct Node<'a> {
    pub first: &'a Lexeme,
    pub last: &'a Lexeme,
    pub inner: Vec<Node<'a>>,
}

impl Node<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.first.is(text)
    }

    /// How many of its lexemes are marked, closing brackets aside.
    pub fn marks(&self) -> usize {
        usize::from(self.first.mark.is_some()) + self.inner.iter().map(Self::marks).sum::<usize>()
    }

    pub fn holds(&self, text: &str) -> bool {
        self.is(text) || self.inner.iter().any(|inner| inner.holds(text))
    }

    pub fn kind(&self) -> Kind {
        self.first.kind
    }
}

fn closer(lexeme: &Lexeme) -> Option<&'static str> {
    Some(match lexeme.text.as_str() {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        "\\(" => "\\)",
        "<+..." => "...+>",
        "<..." => "...>",
        _ => return None,
    })
}

fn closes(lexeme: &Lexeme) -> bool {
    matches!(lexeme.kind, Kind::Close | Kind::NestClose)
        || [")", "]", "}"].iter().any(|text| lexeme.is(text))
}

pub(super) fn nest(lexemes: &[Lexeme]) -> Parsed<Vec<Node<'_>>> {
    let mut open: Vec<(&Lexeme, Vec<Node>)> = Vec::new();
    let mut nodes = Vec::new();
    for lexeme in lexemes {
        let (offset, text) = (lexeme.offset, &lexeme.text);
        if closer(lexeme).is_some() {
            if open.len() == MAX_DEPTH {
                return fault(
                    offset,
                    format!("a pattern may nest at most {MAX_DEPTH} deep"),
                );
            }
            open.push((lexeme, std::mem::take(&mut nodes)));
        } else if closes(lexeme) {
            let Some((first, outer)) = open.pop() else {
                return fault(
                    offset,
                    format!(
                        "this `{text}` closes nothing; remove it, or check the marks of the lines above"
                    ),
                );
            };
            if closer(first) != Some(text)
                || (first.kind == Kind::Open) != (lexeme.kind == Kind::Close)
            {
                return never_closed(first);
            }
            let inner = std::mem::replace(&mut nodes, outer);
            nodes.push(Node {
                first,
                last: lexeme,
                inner,
            });
        } else if matches!(lexeme.kind, Kind::Or | Kind::And)
            && open
                .last()
                .is_none_or(|(first, _)| first.kind != Kind::Open)
        {
            return fault(
                offset,
                format!(
                    "this `{text}` is not directly inside alternatives; put `(` and `)` around them in the first column, or indent a C operator"
                ),
            );
        } else {
            nodes.push(Node {
                first: lexeme,
                last: lexeme,
                inner: Vec::new(),
            });
        }
    }
    open.last()
        .map_or(Ok(nodes), |(first, _)| never_closed(first))
}

fn never_closed<T>(open: &Lexeme) -> Parsed<T> {
    let (text, wanted) = (&open.text, closer(open).unwrap_or_default());
    fault(
        open.offset,
        format!("this `{text}` is never closed; add `{wanted}`"),
    )
}
