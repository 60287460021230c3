//! A file before and after a change: finds what became of a run of tokens.

use std::collections::HashSet;

use prequel_indexer::diff;
use prequel_syntax::TokenKind;

use crate::code::{Code, Span};
use crate::sequence;

/// The least likeness, in percent, at which a clause counts as another one rewritten.
const LIKE: u32 = 30;
/// The same, where one clause stands exactly in the place of another.
const LIKE_IN_PLACE: u32 = 10;
/// The same, at which a second clause counts as a copy.
const TWIN: u32 = 75;
/// By how much another clause must be more alike to claim a counterpart for itself.
const CLEAR_LEAD: u32 = 5;
/// A longer run of changed clauses is a rewrite of the file, which shows nothing.
const LONGEST_GAP: usize = 120;

pub struct Pair<'a> {
    pub before: Code<'a>,
    pub after: Code<'a>,
    old: Vec<Span>,
    new: Vec<Span>,
    /// The runs of clauses that differ.
    gaps: Vec<(Span, Span)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// The clause, and the one that took its place.
    Rewritten(Span, Span),
    Deleted,
    /// It became several clauses.
    Split,
    /// It gave way to code that is nothing like it.
    Displaced,
    /// Too much changed around it to tell.
    Unknown,
}

impl<'a> Pair<'a> {
    pub fn new(before: &'a [u8], after: &'a [u8]) -> Self {
        let (before, after) = (Code::new(before), Code::new(after));
        let (old, new) = (before.clauses(), after.clauses());
        let from_zero =
            |lines: std::ops::Range<u32>| lines.start as usize - 1..lines.end as usize - 1;
        let gaps = diff::hunks(&one_a_line(&before, &old), &one_a_line(&after, &new))
            .into_iter()
            .map(|hunk| (from_zero(hunk.old), from_zero(hunk.new)))
            .collect();
        Self {
            before,
            after,
            old,
            new,
            gaps,
        }
    }

    /// The clause of the old file that holds the word.
    pub fn clause_at(&self, at: usize) -> Option<Span> {
        self.position_of(at)
            .map(|position| self.old[position].clone())
    }

    fn position_of(&self, at: usize) -> Option<usize> {
        let position = self.old.partition_point(|clause| clause.end <= at);
        self.old.get(position)?.contains(&at).then_some(position)
    }

    /// What became of the clause that holds the word.
    pub fn fate(&self, at: usize) -> Fate {
        let Some(position) = self.position_of(at) else {
            return Fate::Unknown;
        };
        let Some((olds, news)) = self.gaps.iter().find(|(olds, _)| olds.contains(&position)) else {
            return Fate::Kept;
        };
        if olds.len().max(news.len()) > LONGEST_GAP {
            return Fate::Unknown;
        }
        let stems = |code, clauses: &[Span]| -> Vec<_> {
            clauses
                .iter()
                .map(|clause| stems(code, clause.clone()))
                .collect()
        };
        let old = stems(&self.before, &self.old[olds.clone()]);
        let new = stems(&self.after, &self.new[news.clone()]);
        let own = position - olds.start;
        match counterpart_in_gap(own, &old, &new) {
            Some(found) => Fate::Rewritten(
                self.old[position].clone(),
                self.new[news.start + found].clone(),
            ),
            None if new.iter().all(|clause| is_accounted_for(clause, &old)) => Fate::Deleted,
            None => Fate::Displaced,
        }
    }

    /// The old and new body of the function that holds the word.
    pub fn function_bodies(&self, at: usize) -> Option<(Span, Span)> {
        let old = self.before.function_at(at)?;
        let new = self.after.definition_of(self.before.text(old.name))?;
        Some((old.body?, new.body?))
    }

    /// Whether the function or variable that holds the word is still there after the change.
    pub fn keeps_item_at(&self, at: usize) -> bool {
        let Some(item) = self.before.item_at(at) else {
            return false;
        };
        let start = self.before.span_of(item.range.clone()).start;
        match self.before.function_at(at) {
            Some(_) => self.function_bodies(at).is_some(),
            None if self
                .clause_at(at)
                .is_some_and(|clause| clause.start == start) =>
            {
                true
            }
            None => matches!(self.fate(start), Fate::Kept | Fate::Rewritten(..)),
        }
    }

    /// Whether a run of changed clauses within `scope`, of the old file, uses the value more than
    /// it did, the uses in `site` aside.
    pub fn gains_use(&self, value: &Span, site: &Span, scope: &Span) -> bool {
        let mut gaps = self.gaps.iter().filter(|(olds, _)| {
            self.old
                .get(olds.start)
                .is_none_or(|clause| scope.start <= clause.start && clause.start <= scope.end)
        });
        gaps.any(|(olds, news)| {
            let uses = |code: &Code<'_>, clauses: &[Span]| -> Vec<Span> {
                let of_clause =
                    |clause: &Span| code.occurrences(clause.clone(), &self.before, value.clone());
                clauses.iter().flat_map(of_clause).collect()
            };
            let mut old = uses(&self.before, &self.old[olds.clone()]);
            old.retain(|found| !site.contains(&found.start));
            uses(&self.after, &self.new[news.clone()]).len() > old.len()
        })
    }

    /// Whether the function that holds the word calls something that it did not.
    pub fn gains_call(&self, at: usize) -> bool {
        self.function_bodies(at).is_some_and(|(old, new)| {
            let mut callees =
                new.filter(|&at| self.after.is_name(at) && self.after.text(at + 1) == "(");
            callees.any(|at| {
                self.before
                    .find(self.after.text(at), old.clone())
                    .next()
                    .is_none()
            })
        })
    }

    /// Whether the new clause passes on a parameter that its function has only just been given.
    pub fn passes_new_parameter(&self, at: usize, clause: &Span) -> bool {
        let (Some(old), Some(new)) = (
            self.before.function_at(at),
            self.after.function_at(clause.start),
        ) else {
            return false;
        };
        let names = new
            .parameters
            .iter()
            .filter(|span| !span.is_empty())
            .map(|span| self.after.text(span.end - 1));
        names
            .filter(|name| self.before.find(name, old.whole.clone()).next().is_none())
            .any(|name| self.after.uses(name, clause.clone()).next().is_some())
    }

    /// Whether the clause that holds the word became several, each as like it as the others.
    pub fn is_split(&self, at: usize) -> bool {
        let Some(position) = self.position_of(at) else {
            return false;
        };
        let gap = self
            .gaps
            .iter()
            .find(|(olds, news)| olds.contains(&position) && news.len() > olds.len());
        gap.is_some_and(|(_, news)| {
            let own = stems(&self.before, self.old[position].clone());
            let like = |clause: &Span| likeness(&own, &stems(&self.after, clause.clone()));
            let mut scores: Vec<u32> = self.new[news.clone()].iter().map(like).collect();
            scores.sort_unstable();
            matches!(scores[..], [.., second, best] if second >= TWIN && best < second + CLEAR_LEAD)
        })
    }

    /// What stands in the new clause where `span` stood in the old one, if all around it is kept.
    pub fn counterpart(&self, span: &Span, old: Span, new: Span) -> Option<Span> {
        let (mut old, mut new) = (old, new);
        if span.start < old.start || old.end < span.end {
            return None;
        }
        loop {
            let holds = |open: &usize| *open < span.start && span.end <= self.before.partner(*open);
            match self.before.elements(old.clone()).find(holds) {
                Some(open) => (old, new) = self.descend(span, open, &old, &new)?,
                None => return self.between_same_ends(span, old, new),
            }
        }
    }

    /// The argument of the group at `open` that holds the span, and its counterpart.
    fn descend(&self, span: &Span, open: usize, old: &Span, new: &Span) -> Option<(Span, Span)> {
        let (before, after) = (&self.before, &self.after);
        let same_head = |code: &Code<'_>, at: usize, start: usize| {
            code.text(at) == before.text(open)
                && (at == start && open == old.start
                    || code.text_before(at) == before.text_before(open))
        };
        let rank = before
            .elements(old.start..open)
            .filter(|&at| same_head(before, at, old.start));
        let twin = (after
            .elements(new.clone())
            .filter(|&at| same_head(after, at, new.start)))
        .nth(rank.count())?;
        let olds = before.split_commas(before.inside(open));
        let news = after.split_commas(after.inside(twin));
        let own = olds
            .iter()
            .position(|part| part.start <= span.start && span.end <= part.end)?;
        // An argument that changed together with its format string did not change alone.
        let is_reworded = |part: &Span| {
            before.is_kind(part.end.wrapping_sub(1), TokenKind::String)
                && after
                    .occurrences(after.inside(twin), before, part.clone())
                    .is_empty()
        };
        if olds[..own].iter().any(is_reworded) {
            return None;
        }
        let score = |l: usize, r: usize| {
            likeness(
                &stems(before, olds[l].clone()),
                &stems(after, news[r].clone()),
            )
        };
        let found = if olds.len() == news.len() {
            own
        } else {
            sequence::align(olds.len(), news.len(), score)
                .iter()
                .find(|pair| pair.0 == own)?
                .1
        };
        Some((olds[own].clone(), news[found].clone()))
    }

    fn between_same_ends(&self, span: &Span, old: Span, new: Span) -> Option<Span> {
        let (before, after) = (&self.before, &self.after);
        let (head, tail) = (span.start - old.start, old.end - span.end);
        let middle = new.start + head..new.end.checked_sub(tail)?;
        let is_whole = !middle.is_empty()
            && after.elements(new.clone()).any(|at| at == middle.start)
            && after
                .elements(middle.clone())
                .last()
                .map(|at| after.skip(at))
                == Some(middle.end);
        if is_whole
            && before.same(old.start..span.start, after, new.start..middle.start)
            && before.same(span.end..old.end, after, middle.end..new.end)
        {
            return Some(middle);
        }
        // The other side of an assignment may have a change of its own.
        let assignment = |code: &Code<'_>, span: &Span| {
            code.elements(span.clone())
                .find(|&at| code.is_assignment(at))
        };
        let (left, right) = (assignment(before, &old)?, assignment(after, &new)?);
        if span.end <= left && before.text(left) == after.text(right) {
            self.between_same_ends(span, old.start..left, new.start..right)
        } else if left < span.start && before.text(old.start) != "." {
            self.between_same_ends(span, left + 1..old.end, right + 1..new.end)
        } else {
            None
        }
    }
}

fn counterpart_in_gap(own: usize, old: &[Stems<'_>], new: &[Stems<'_>]) -> Option<usize> {
    let like = |l: usize, r: usize| likeness(&old[l], &new[r]);
    let score = |l, r| {
        let least = if l == r && old.len() == new.len() {
            LIKE_IN_PLACE
        } else {
            LIKE
        };
        Some(like(l, r))
            .filter(|&likeness| likeness >= least)
            .unwrap_or(0)
    };
    let pairs = sequence::align(old.len(), new.len(), score);
    let paired = pairs.iter().find(|pair| pair.0 == own).map(|pair| pair.1);
    // Two clauses may have become one, or one may have moved past another.
    paired.or_else(|| {
        let best = (0..new.len())
            .max_by_key(|&r| like(own, r))
            .filter(|&r| like(own, r) >= LIKE)?;
        let rival = pairs
            .iter()
            .find(|pair| pair.1 == best)
            .map_or(0, |pair| like(pair.0, best));
        (rival < like(own, best) + CLEAR_LEAD).then_some(best)
    })
}

fn is_accounted_for(clause: &Stems, old: &[Stems]) -> bool {
    clause.is_empty() || old.iter().any(|other| likeness(clause, other) >= LIKE)
}

fn one_a_line(code: &Code<'_>, clauses: &[Span]) -> Vec<u8> {
    let mut text = Vec::with_capacity(code.src.len());
    for clause in clauses {
        for word in code.texts(clause.clone()) {
            text.extend(word.bytes().filter(|&byte| byte != b'\n'));
            text.push(b' ');
        }
        text.push(b'\n');
    }
    text
}

/// The parts of a span's names, and its literals. A new name often shares parts with the old.
type Stems<'a> = HashSet<&'a str>;

fn stems<'a>(code: &Code<'a>, span: Span) -> Stems<'a> {
    let words = code.words[span]
        .iter()
        .filter(|word| word.kind != TokenKind::Punct);
    words
        .flat_map(|word| word.text.split('_'))
        .filter(|stem| !stem.is_empty())
        .collect()
}

/// Dice's coefficient, in percent.
fn likeness(left: &Stems<'_>, right: &Stems<'_>) -> u32 {
    (200 * left.intersection(right).count() / (left.len() + right.len()).max(1)) as u32
}

/// Whether two names have a part in common.
pub fn are_related(left: &str, right: &str) -> bool {
    left.split('_')
        .any(|stem| !stem.is_empty() && right.split('_').any(|other| other == stem))
}
