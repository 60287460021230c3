//! Takes the directives out of an item, and chooses among the branches of its conditionals.

use std::ops::Range;

use crate::directive::Directive;
use crate::lexer::{TokenKind, tokens_in};
use crate::words::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Branches {
    /// One after the other where each is whole statements or elements; elsewhere the first.
    Fitting,
    First,
    Last,
}

#[derive(Default)]
pub(super) struct Reading<'a> {
    pub words: Vec<Word<'a>>,
    /// The `#define` and `#include` lines.
    pub directives: Vec<Range<usize>>,
    pub joined_branches: bool,
    pub dropped_branches: bool,
}

/// An open conditional, as indices into the words.
struct Conditional {
    start: usize,
    branch_start: usize,
    is_dead: bool,
}

pub(super) fn read(src: &[u8], range: Range<usize>, branches: Branches) -> Reading<'_> {
    let mut reading = Reading::default();
    let mut open: Vec<Conditional> = Vec::new();
    let mut tokens = tokens_in(src, range);
    while let Some(token) = tokens.next_code() {
        if token.kind != TokenKind::DirectiveStart {
            reading
                .words
                .push(Word::new(src, &token, reading.words.last()));
            continue;
        }
        let (directive, end) = Directive::read(src, &token, &mut tokens);
        let here = reading.words.len();
        match directive {
            Directive::Define | Directive::Include => {
                reading.directives.push(token.range.start..end)
            }
            Directive::If(outcome) => {
                open.push(Conditional {
                    start: here,
                    branch_start: here,
                    is_dead: outcome == Some(false),
                });
            }
            Directive::Else | Directive::Endif => {
                // The item may have begun inside the conditional.
                let closed = open.pop().unwrap_or(Conditional {
                    start: 0,
                    branch_start: 0,
                    is_dead: false,
                });
                reading.close_branch(&closed, branches);
                if directive == Directive::Else {
                    open.push(Conditional {
                        branch_start: reading.words.len(),
                        is_dead: false,
                        ..closed
                    });
                }
            }
            Directive::Other => {}
        }
    }
    // It may also end inside one.
    while let Some(closed) = open.pop() {
        reading.close_branch(&closed, branches);
    }
    reading
}

impl Reading<'_> {
    fn close_branch(&mut self, conditional: &Conditional, branches: Branches) {
        let (earlier, branch) =
            self.words[conditional.start..].split_at(conditional.branch_start - conditional.start);
        if conditional.is_dead {
            self.words.truncate(conditional.branch_start);
        } else if earlier.is_empty() || branch.is_empty() {
            // There is nothing to choose between.
        } else if branches == Branches::Fitting && is_whole(earlier) && is_balanced(branch) {
            self.joined_branches = true;
        } else if branches == Branches::Last {
            self.words
                .drain(conditional.start..conditional.branch_start);
        } else {
            self.dropped_branches = true;
            self.words.truncate(conditional.branch_start);
        }
    }
}

fn is_whole(words: &[Word<'_>]) -> bool {
    words
        .last()
        .is_some_and(|last| matches!(last.text, b";" | b"}" | b"," | b":"))
        && is_balanced(words)
}

fn is_balanced(words: &[Word<'_>]) -> bool {
    nesting(words).is_some()
}

/// How deep the brackets nest, if they all match.
pub(super) fn nesting(words: &[Word<'_>]) -> Option<usize> {
    let (mut expected, mut deepest) = (Vec::new(), 0);
    for word in words {
        match word.text {
            b"(" => expected.push(b')'),
            b"[" => expected.push(b']'),
            b"{" => expected.push(b'}'),
            &[close @ (b')' | b']' | b'}')] if expected.pop() != Some(close) => return None,
            _ => {}
        }
        deepest = deepest.max(expected.len());
    }
    expected.is_empty().then_some(deepest)
}
