//! Writes a pattern out once for each choice among its marked alternatives.
//!
//! The branches of such alternatives can differ in the sides that they speak of, and one branch
//! must serve both sides. Alternatives without marks are left to the matcher.

use super::error::{Parsed, fault};
use super::lexer::{Kind, Lexeme};

const MAX_VARIANTS: usize = 256;

pub(super) fn expand(lexemes: Vec<Lexeme>) -> Parsed<Vec<Vec<Lexeme>>> {
    let mut finished = Vec::new();
    let mut pending = vec![lexemes];
    while let Some(lexemes) = pending.pop() {
        let Some(bounds) = (0..lexemes.len()).find_map(|at| marked_choice(&lexemes, at)) else {
            finished.push(lexemes);
            continue;
        };
        let (open, close) = (bounds[0], bounds[bounds.len() - 1]);
        if finished.len() + pending.len() + bounds.len() - 1 > MAX_VARIANTS {
            let message = format!(
                "a rule's marked alternatives may combine in at most {MAX_VARIANTS} ways; split the rule"
            );
            return fault(lexemes[open].offset, message);
        }
        for branch in bounds.windows(2).rev() {
            let chosen = &lexemes[branch[0] + 1..branch[1]];
            pending.push([&lexemes[..open], chosen, &lexemes[close + 1..]].concat());
        }
    }
    Ok(finished)
}

/// If alternatives with mixed marks open at `open`: the places of their `(`, each `|`, and `)`.
fn marked_choice(lexemes: &[Lexeme], open: usize) -> Option<Vec<usize>> {
    if lexemes[open].kind != Kind::Open {
        return None;
    }
    let (mut bounds, mut depth, mut mixed) = (vec![open], 0, false);
    for (at, lexeme) in lexemes.iter().enumerate().skip(open + 1) {
        mixed |= lexeme.mark != lexemes[open].mark;
        match (lexeme.kind, depth) {
            (Kind::Open, _) => depth += 1,
            (Kind::Or, 0) => bounds.push(at),
            (Kind::And, 0) => return None,
            (Kind::Close, 0) => {
                bounds.push(at);
                return mixed.then_some(bounds);
            }
            (Kind::Close, _) => depth -= 1,
            _ => {}
        }
    }
    None
}
