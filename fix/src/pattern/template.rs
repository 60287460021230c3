//! Writes a rule's new code, with the driver's own code in its holes.

use prequel_syntax::TokenKind;
use prequel_syntax::words::{self, Word};

use super::term::{Shape, Term};
use crate::code::tokens;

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

/// `value` gives the code for a hole: each term with its text. `None` if a hole has no value.
pub fn fill(template: &str, value: impl Fn(&str) -> Option<Vec<(Term, String)>>) -> Option<String> {
    let words = tokens::of(template.as_bytes());
    let (mut code, mut done) = (String::new(), 0);
    for (at, word) in words.iter().enumerate() {
        let Some(hole) = hole_of(word) else {
            continue;
        };
        code += &template[done..word.start];
        done = word.end();
        let (before, after) = (
            words::text_at(&words, at.wrapping_sub(1)),
            words::text_at(&words, at + 1),
        );
        match &value(&hole)?[..] {
            [] => code.truncate(code.trim_end().trim_end_matches(',').len()),
            [(_, text)] if word.kind == TokenKind::String => code += &format!("\"{text}\""),
            [(term, text)]
                if term.operator() == Some("&")
                    && term.shape == Shape::Prefix
                    && after == b"->" =>
            {
                code += &format!("{}.", text[1..].trim_start());
                done = words[at + 1].end();
            }
            [(term, text)] if needs_parentheses(term, before, after) => {
                code += &format!("({text})")
            }
            several => {
                let texts: Vec<&str> = several.iter().map(|(_, text)| text.as_str()).collect();
                code += &texts.join(", ");
            }
        }
    }
    Some(code + &template[done..])
}

/// As [`fill`], where each hole's code is one expression that is given as text.
pub fn fill_with_text<'v>(
    template: &str,
    value: impl Fn(&str) -> Option<&'v String>,
) -> Option<String> {
    fill(template, |hole| {
        let text = value(hole)?;
        Some(vec![(super::Pattern::parse(text).ok()?.term, text.clone())])
    })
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
