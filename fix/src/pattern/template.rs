//! Writes a rule's new code, with the driver's own code in its holes.

use std::collections::BTreeMap;

use prequel_syntax::words::{self, Word};
use prequel_syntax::{Node, TokenKind};

use super::settled::settled;
use super::term::{Shape, Term};
use super::{Bindings, Pattern};
use crate::code::tokens;

/// Code that a hole stands for. Its text stays bytes, since a string in it may have any encoding.
#[derive(Clone, Debug)]
pub struct Piece {
    pub term: Term,
    pub text: Vec<u8>,
}

/// The code for each hole, by its name with the `$`.
pub type Values = BTreeMap<String, Vec<Piece>>;

impl Piece {
    pub fn of(term: &Term, source: &[u8]) -> Self {
        Self {
            term: term.clone(),
            text: term.text(source),
        }
    }

    pub fn of_node(node: Node<'_>) -> Self {
        Self {
            term: Term::of(node),
            text: node.text().to_vec(),
        }
    }

    pub fn parse(expression: &str) -> Option<Self> {
        Some(Self {
            term: Pattern::parse(expression).ok()?.term,
            text: expression.into(),
        })
    }

    fn between(&self, open: u8, close: u8) -> Vec<u8> {
        [&[open][..], &self.text, &[close]].concat()
    }
}

/// The code in `source` that a match gave to each hole.
pub fn values_of(bindings: &Bindings, source: &[u8]) -> Values {
    let pieces = |terms: &Vec<Term>| terms.iter().map(|term| Piece::of(term, source)).collect();
    (bindings.iter())
        .map(|(hole, terms)| (hole.clone(), pieces(terms)))
        .collect()
}

/// The holes of a template in order, with repeats. `"$x"` is the code of `$x` in quotes.
pub fn holes_in(template: &str) -> Vec<String> {
    tokens::of(template.as_bytes())
        .iter()
        .filter_map(hole_of)
        .collect()
}

fn hole_of(word: &Word<'_>) -> Option<String> {
    let text = word.string();
    let name = if word.kind == TokenKind::String {
        text.trim_matches('"')
    } else {
        &text
    };
    (name.starts_with('$') && tokens::is_name(name)).then(|| name.to_owned())
}

/// `value` gives the code for a hole. `None` if a hole has no value.
pub fn fill(template: &str, value: impl Fn(&str) -> Option<Vec<Piece>>) -> Option<Vec<u8>> {
    let template = settled(template, &value);
    let template = template.as_bytes();
    let words = tokens::of(template);
    let (mut code, mut done) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        let Some(hole) = hole_of(word) else {
            continue;
        };
        code.extend(&template[done..word.start]);
        done = word.end();
        let (before, after) = (
            words::text_at(&words, at.wrapping_sub(1)),
            words::text_at(&words, at + 1),
        );
        match &value(&hole)?[..] {
            [] => {
                let kept = code.trim_ascii_end();
                code.truncate(kept.strip_suffix(b",").unwrap_or(kept).len());
            }
            [only] if word.kind == TokenKind::String => code.extend(only.between(b'"', b'"')),
            [only] if only.term.is_address() && after == b"->" => {
                code.extend(only.text[1..].trim_ascii_start());
                code.push(b'.');
                done = words[at + 1].end();
            }
            [only] if needs_parentheses(&only.term, before, after) => {
                code.extend(only.between(b'(', b')'));
            }
            several => {
                let texts: Vec<&[u8]> = several.iter().map(|piece| &piece.text[..]).collect();
                code.extend(texts.join(&b", "[..]));
            }
        }
    }
    code.extend(&template[done..]);
    Some(code)
}

/// As [`fill`], where each hole's code is one expression from a rule or a declaration.
pub fn fill_with_text<'v>(
    template: &str,
    value: impl Fn(&str) -> Option<&'v String>,
) -> Option<String> {
    let code = fill(template, |hole| Some(vec![Piece::parse(value(hole)?)?]))?;
    Some(tokens::string(&code))
}

/// Whether the term would bind wrongly between these two tokens.
pub fn needs_parentheses(term: &Term, before: &[u8], after: &[u8]) -> bool {
    let is_assignment = before.ends_with(b"=") && !matches!(before, b"==" | b"!=" | b"<=" | b">=");
    let opens = is_assignment
        || matches!(
            before,
            b"" | b"(" | b"," | b"[" | b"{" | b"}" | b";" | b"return"
        );
    let closes = matches!(after, b"" | b")" | b"," | b"]" | b"}" | b";");
    let continues_flags =
        term.operator() == Some("|") && (opens || before == b"|") && (closes || after == b"|");
    match term.shape {
        _ if term.is_postfix() || opens && closes || continues_flags => false,
        Shape::Prefix => matches!(after, b"->" | b"." | b"[" | b"(" | b"++" | b"--"),
        _ => true,
    }
}
