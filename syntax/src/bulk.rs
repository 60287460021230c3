//! Finds the bulk of long tables of numbers, such as firmware.
//!
//! It has no name in it, so no kernel can break it, and a tree of it takes a hundred times its size.

use std::ops::Range;

use crate::lexer::{self, TokenKind};

/// So many tokens of a table stay, which is more than any struct has members.
const KEPT_TOKENS: usize = 1024;

/// Puts spaces for whole elements of each table, beyond its first. Offsets and lines stay as they
/// were, and so does the grammar. The length of an array does not.
pub fn blank(src: &mut [u8]) {
    for at in surplus(src).into_iter().flatten() {
        // The table may be a macro's, whose lines must go on.
        if !matches!(src[at..], [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..]) {
            src[at] = b' ';
        }
    }
}

fn surplus(src: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // It runs from one comma to a later one, and `depth` counts the braces opened since.
    let mut cut: Option<Range<usize>> = None;
    let (mut tokens, mut depth) = (0, 0_usize);
    for token in lexer::tokens(src) {
        tokens += 1;
        match (token.kind, token.text(src)) {
            (TokenKind::Number | TokenKind::Char | TokenKind::Comment, _) | (_, b"-") => {}
            (_, b"{") => depth += 1,
            (_, b"}") if depth > 0 && cut.is_some() => depth -= 1,
            (_, b"}") => found.extend(cut.take()),
            (_, b",") => match &mut cut {
                Some(cut) if depth == 0 => cut.end = token.range.end,
                None if tokens > KEPT_TOKENS => {
                    (cut, depth) = (Some(token.range.end..token.range.end), 0);
                }
                _ => {}
            },
            _ => {
                found.extend(cut.take());
                tokens = 0;
            }
        }
    }
    found.extend(cut);
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Macros, Tree, items};

    #[test]
    fn a_macro_of_many_numbers_stays_one_directive() {
        let mut text = format!("#define A {}LAST\n", "1, 2, \\\r\n".repeat(2000)).into_bytes();
        blank(&mut text);
        let last = lexer::tokens(&text).last().unwrap();
        assert_eq!(last.kind, TokenKind::DirectiveEnd);
    }

    #[test]
    fn a_long_table_shrinks_and_keeps_its_names_lines_and_grammar() {
        for element in ["0x1f,", "{ 1, -2, { 'a' } }, /* row */"] {
            let rows = format!("\t{element}\n").repeat(20_000);
            let whole = format!("int a[] = {{\n{rows}\tNAME,\n{rows}\t3\n}};\n");
            let mut text = whole.clone().into_bytes();
            blank(&mut text);
            let lines = |text: &[u8]| Vec::from_iter(memchr::memchr_iter(b'\n', text));
            assert_eq!(lines(&text), lines(whole.as_bytes()));
            assert!(lexer::tokens(&text).count() < 3 * KEPT_TOKENS);
            assert!(lexer::identifiers(&text).eq(lexer::identifiers(whole.as_bytes())));
            assert!(!Tree::parse(&text, &items::split(&text)[0], Macros::builtin()).has_error());
        }
    }
}
