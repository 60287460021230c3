//! Makes the choice in a template whose condition is filled with a constant, as a person would.
//!
//! With `NULL` for `$dev`, `$dev ? claim($dev) : claim_any()` is only `claim_any()`.

use prequel_syntax::words::{self, Word};

use super::Piece;
use crate::code::tokens;

pub fn settled(template: &str, value: &impl Fn(&str) -> Option<Vec<Piece>>) -> String {
    let words = tokens::of(template.as_bytes());
    let truth = |word: &Word<'_>| {
        let pieces = value(Some(&word.string()).filter(|name| name.starts_with('$'))?)?;
        match &pieces.first().filter(|_| pieces.len() == 1)?.text[..] {
            b"NULL" | b"false" | b"0" => Some(false),
            b"true" | b"1" => Some(true),
            _ => None,
        }
    };
    let settle = |at: usize| {
        let (colon, end) = choice_at(&words, at)?;
        let arm = match truth(&words[at])? {
            // `a ?: b` gives `a` itself.
            true if colon == at + 2 => &words[at..=at],
            true => &words[at + 2..colon],
            false => &words[colon + 1..end],
        };
        let is_bracketed = at > 1
            && words[at - 1].is("(")
            && words::text_at(&words, end) == b")"
            && !(words[at - 2].is_identifier() || words[at - 2].closes());
        // One word needs none of the brackets that the choice did.
        let spare = usize::from(is_bracketed && arm.len() == 1);
        let (before, after) = (words[at - spare].start, words[end - 1 + spare].end());
        let kept = &template[arm.first()?.start..arm.last()?.end()];
        Some([&template[..before], kept, &template[after..]].concat())
    };
    match (0..words.len()).find_map(settle) {
        Some(shorter) => settled(&shorter, value),
        None => template.to_owned(),
    }
}

/// If that word is the whole condition of a `?:`, where its colon is and where it ends.
fn choice_at(words: &[Word<'_>], at: usize) -> Option<(usize, usize)> {
    let before = words::text_at(words, at.wrapping_sub(1));
    let opens = matches!(before, b"" | b"(" | b"," | b"[" | b"=" | b"return");
    if !opens || words::text_at(words, at + 1) != b"?" {
        return None;
    }
    let (mut end, mut colon, mut open_choices) = (at + 1, None, 0);
    while let Some(word) = words.get(end) {
        match word.text {
            b"," | b";" | b")" | b"]" | b"}" => break,
            b"?" => open_choices += 1,
            b":" if open_choices == 1 => (colon, open_choices) = (colon.or(Some(end)), 0),
            b":" => open_choices -= 1,
            _ => {}
        }
        end = if word.opens() {
            words::group_end(words, end)
        } else {
            end + 1
        };
    }
    Some((colon?, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_condition_that_is_constant_is_settled() {
        let value = |hole: &str| {
            Some(vec![Piece::parse(match hole {
                "$no" => "NULL",
                "$yes" => "true",
                _ => "x",
            })?])
        };
        for (template, expected) in [
            ("f($no ? g($no, 1) : h(), 2);", "f(h(), 2);"),
            ("a | ($yes ? B : 0) | ($no ? C : d + 1)", "a | B | (d + 1)"),
            ("if ($yes ? a ? b : c : d)", "if (a ? b : c)"),
            ("f($no ? a : $yes ?: c)", "f($yes)"),
            ("a == $no ? b : c", "a == $no ? b : c"),
            ("$x ? b : c", "$x ? b : c"),
        ] {
            assert_eq!(settled(template, &value), expected);
        }
    }
}
