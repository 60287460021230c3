//! The tokens that a change removes, adds, or comes near to.

use std::ops::Range;

use prequel_syntax::items;
use prequel_syntax::lexer::{self, TokenKind};
use rustc_hash::FxHashMap;

use super::windows::{Window, windows};
use crate::diff::Hunk;

/// Typical of kernel code; they only size buffers.
const BYTES_TO_A_TOKEN: usize = 8;
const TOKENS_TO_A_DISTINCT_ONE: usize = 3;

/// A token that is neither removed nor added is in a top-level item that the change touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TokenUse {
    pub removed: bool,
    pub added: bool,
    /// The old file is known to hold it.
    pub in_old: bool,
}

/// Tokens are the names and keywords in code, and the paths of `#include` lines.
pub(crate) fn touched_tokens<'src>(
    old: &'src [u8],
    new: &'src [u8],
    hunks: &[Hunk],
) -> FxHashMap<&'src [u8], TokenUse> {
    let sides = sides(old, new, hunks);
    let tokens: usize = sides.iter().map(|[_, after]| after.tokens.len()).sum();
    let mut roles: FxHashMap<&[u8], TokenUse> = FxHashMap::default();
    roles.reserve(tokens / TOKENS_TO_A_DISTINCT_ONE);
    for [before, after] in &sides {
        let (vanished, appeared) = uncovered_by_comments(before, after);
        for token in before.at(Closeness::Changed).chain(vanished) {
            let role = roles.entry(token).or_default();
            (role.removed, role.in_old) = (true, true);
        }
        for token in after.at(Closeness::Changed).chain(appeared) {
            roles.entry(token).or_default().added = true;
        }
        for token in before.at(Closeness::Nearby) {
            roles.entry(token).or_default().in_old = true;
        }
        if !after.at(Closeness::Nearby).eq(before.at(Closeness::Nearby)) {
            for token in after.at(Closeness::Nearby) {
                roles.entry(token).or_default();
            }
        }
    }
    roles
}

fn sides<'src>(old: &'src [u8], new: &'src [u8], hunks: &[Hunk]) -> Vec<[Side<'src>; 2]> {
    let read = |window: &Window| {
        let hunks = window.hunks.iter();
        [
            Side::read(
                old,
                window.old.clone(),
                hunks.clone().map(|hunk| &hunk.old_bytes),
            ),
            Side::read(new, window.new.clone(), hunks.map(|hunk| &hunk.new_bytes)),
        ]
    };
    let mut sides = Vec::new();
    for window in windows(old, new, hunks) {
        let pair = read(&window);
        // A brace that seemed to end an item did not, so the window may hold only part of one.
        if pair.iter().any(|side| side.unbalanced) && !window.is_whole(old) {
            return vec![read(&Window::whole(old, new, hunks))];
        }
        sides.push(pair);
    }
    sides
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Closeness {
    Changed,
    /// On an unchanged line of an item that has a changed one.
    Nearby,
    Far,
}

/// The tokens of one version of a window, in order.
#[derive(Default)]
struct Side<'src> {
    tokens: Vec<(&'src [u8], Closeness)>,
    unbalanced: bool,
}

impl<'src> Side<'src> {
    fn at(&self, wanted: Closeness) -> impl Iterator<Item = &'src [u8]> {
        self.tokens
            .iter()
            .filter(move |(_, place)| *place == wanted)
            .map(|&(token, _)| token)
    }

    fn unchanged(&self) -> impl Iterator<Item = &'src [u8]> {
        self.tokens
            .iter()
            .filter(|(_, place)| *place != Closeness::Changed)
            .map(|&(token, _)| token)
    }

    fn read<'diff>(
        file: &'src [u8],
        window: Range<usize>,
        changed: impl Iterator<Item = &'diff Range<usize>>,
    ) -> Self {
        let changed: Vec<_> = changed
            .map(|lines| lines.start - window.start..lines.end - window.start)
            .collect();
        let text = &file[window];
        let all_changed = changed.first() == Some(&(0..text.len()));
        let items = if all_changed {
            Vec::new()
        } else {
            items::split(text)
        };
        let touched: Vec<_> = (changed.iter())
            .flat_map(|lines| items::touching(&items, lines.clone()))
            .map(|item| item.range.clone())
            .collect();

        let mut side = Self::default();
        side.tokens.reserve(text.len() / BYTES_TO_A_TOKEN);
        let (mut changed, mut touched) = (&changed[..], &touched[..]);
        let mut depth = 0;
        let mut tokens = lexer::tokens(text);
        while let Some(token) = tokens.next_name_or_block() {
            let word = match (token.kind, token.text(text)) {
                (TokenKind::Identifier, word) => word,
                (TokenKind::HeaderName, [_, path @ .., _]) if is_printable(path) => path,
                (_, &[brace @ (b'{' | b'}')]) => {
                    depth += if brace == b'{' { 1 } else { -1 };
                    side.unbalanced |= depth < 0;
                    continue;
                }
                _ => continue,
            };
            let place = if advance_to(&mut changed, token.range.start) {
                Closeness::Changed
            } else if advance_to(&mut touched, token.range.start) {
                Closeness::Nearby
            } else {
                Closeness::Far
            };
            side.tokens.push((word, place));
        }
        side.unbalanced |= depth != 0;
        side
    }
}

/// Control characters begin the index's other keys.
fn is_printable(path: &[u8]) -> bool {
    path.first().is_some_and(|first| !first.is_ascii_control())
}

/// Drops the ranges that end before `offset`, and tells whether the next one holds it.
fn advance_to(ranges: &mut &[Range<usize>], offset: usize) -> bool {
    while let [first, rest @ ..] = *ranges {
        if offset < first.end {
            return first.start <= offset;
        }
        *ranges = rest;
    }
    false
}

/// Opening or closing a comment turns unchanged lines into code, or code into comment. Gives the
/// tokens that went, and those that came, in that way.
fn uncovered_by_comments<'src>(
    before: &Side<'src>,
    after: &Side<'src>,
) -> (Vec<&'src [u8]>, Vec<&'src [u8]>) {
    if before.unchanged().eq(after.unchanged()) {
        return (Vec::new(), Vec::new());
    }
    let mut balance: FxHashMap<&[u8], i64> = FxHashMap::default();
    for (side, step) in [(before, -1), (after, 1)] {
        for token in side.unchanged() {
            *balance.entry(token).or_default() += step;
        }
    }
    let with_sign = |sign| {
        let tokens = balance
            .iter()
            .filter(move |(_, count)| count.signum() == sign);
        tokens.map(|(&token, _)| token).collect()
    };
    (with_sign(-1), with_sign(1))
}
