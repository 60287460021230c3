//! The places where authors changed a use of the symbol, and the replay of rules on them.

use std::collections::HashSet;

use prequel_reduce::Kind;
use rayon::prelude::*;

use super::check;
use super::extents::{self, Extent};
use super::generalise::{Change, Layout};
use super::rule::{Match, Piece, Rule};
use crate::code::{Code, Span};
use crate::evidence::{Evidence, Example};
use crate::model::{self, Alternative, CommitRef, Shown};
use crate::pair::{Fate, Pair};

/// Files that use a name more often than this would outvote all others.
const MOST_SITES_A_FILE: usize = 12;

pub struct Site<'a> {
    pub example: &'a Example,
    pair: &'a Pair<'a>,
    at: usize,
    fate: Fate,
    /// Each extent, with what replaced it if that is clear.
    extents: Vec<(Extent, Option<Span>)>,
    /// Whether the author stopped calling a function that still exists.
    is_abandoned: bool,
    /// The rules that could have made this edit, the narrowest first.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    Differs,
    /// The author deleted the call, or left the choice of a value to callers, which says little
    /// about how to rewrite it.
    Silent,
}

pub fn read(examples: &[Example]) -> Vec<Pair<'_>> {
    examples
        .par_iter()
        .map(|example| Pair::new(&example.before, &example.after))
        .collect()
}

/// Where the symbol is used in the way that the issue is about: as a member, a tag or a name.
pub fn uses(evidence: &Evidence<'_>, code: &Code<'_>) -> Vec<usize> {
    let is_declared_here = |at: usize| {
        code.is_directive(at.wrapping_sub(1))
            || code.text_before(at).starts_with("EXPORT_")
            || code.text(at.wrapping_sub(2)).starts_with("EXPORT_")
    };
    let declarations = code.functions_named(evidence.symbol());
    let is_declarator = |at: usize| {
        let is_macro_call = |name| !str::bytes(name).any(|byte| byte.is_ascii_lowercase());
        declarations.iter().any(|function| function.name == at) && !is_macro_call(evidence.symbol())
    };
    (code.find(evidence.symbol(), code.all()))
        .filter(|&at| {
            code.is_member(at) == evidence.is_member() && code.is_tag(at) == evidence.is_tag()
        })
        .filter(|&at| !is_declared_here(at) && !is_declarator(at))
        .collect()
}

pub fn sites<'a>(
    evidence: &Evidence<'_>,
    examples: &'a [Example],
    pairs: &'a [Pair<'a>],
    declared: Option<&Layout>,
) -> Vec<Site<'a>> {
    let of_file = |(example, pair): (&'a Example, &'a Pair<'a>)| {
        let is_known_use = |at: &usize| {
            let line = pair.before.line(*at);
            !evidence.is_member() || example.lines.iter().any(|lines| lines.contains(&line))
        };
        (uses(evidence, &pair.before)
            .into_iter()
            .filter(is_known_use))
        .filter_map(|at| Site::new(evidence, example, pair, at, declared))
        .filter(|site| !evidence.backport || matches!(site.fate, Fate::Rewritten(..) | Fate::Split))
        .take(MOST_SITES_A_FILE)
        .collect::<Vec<_>>()
    };
    examples
        .par_iter()
        .zip(pairs)
        .flat_map_iter(of_file)
        .collect()
}

impl<'a> Site<'a> {
    /// `None` if the change shows nothing about this use.
    fn new(
        evidence: &Evidence<'_>,
        example: &'a Example,
        pair: &'a Pair<'a>,
        at: usize,
        declared: Option<&Layout>,
    ) -> Option<Self> {
        // A new call may well do the work of a deleted one.
        let is_absorbed = || pair.before.arguments(at).is_some() && pair.gains_call(at);
        let fate = match pair.fate(at) {
            Fate::Rewritten(_, new)
                if pair.before.function_at(at).is_some()
                    != pair.after.function_at(new.start).is_some() =>
            {
                Fate::Displaced
            }
            Fate::Rewritten(..) if evidence.is_member() && pair.is_split(at) => Fate::Split,

            fate => fate,
        };
        let is_informative = match &fate {
            Fate::Kept | Fate::Unknown => false,
            Fate::Split => true,
            Fate::Rewritten(old, new) => {
                let core = extents::core(&pair.before, at);
                let count = |code: &Code<'_>, clause: &Span| {
                    code.occurrences(clause.clone(), &pair.before, core.clone())
                        .len()
                };
                count(&pair.after, new) < count(&pair.before, old)
            }
            Fate::Deleted | Fate::Displaced => pair.keeps_item_at(at),
        };
        if !is_informative {
            return None;
        }
        let with_counterpart = |extent: Extent| {
            let after = match &fate {
                Fate::Rewritten(old, new) => pair
                    .counterpart(&extent.span, old.clone(), new.clone())
                    .map(|after| pair.after.without_parentheses(after)),
                Fate::Deleted if !is_absorbed() => (pair.before.is_clause(&extent.span)
                    && pair.fate(extent.span.end - 1) == Fate::Deleted)
                    .then_some(0..0),
                _ => None,
            };
            (extent, after)
        };
        let extents: Vec<_> = extents::around(&pair.before, at)
            .into_iter()
            .map(with_counterpart)
            .collect();
        let changes = extents.iter().filter_map(|(extent, after)| {
            Some(Change {
                pair,
                at,
                extent,
                after: after.clone()?,
            })
        });
        let mut rules: Vec<Rule> = changes.flat_map(|change| change.rules(declared)).collect();
        let mut seen = HashSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        let is_abandoned = !evidence.is_member()
            && matches!(
                evidence.issue.kind,
                Kind::ArgCount | Kind::ArgType | Kind::MacroArgs
            )
            && match &fate {
                Fate::Rewritten(_, new) => pair
                    .after
                    .uses(evidence.symbol(), new.clone())
                    .next()
                    .is_none(),
                _ => true,
            };
        Some(Self {
            example,
            pair,
            at,
            fate,
            extents,
            is_abandoned,
            rules,
        })
    }

    fn find(&self, rule: &Rule) -> Option<(Match, Option<Span>)> {
        self.extents.iter().find_map(|(extent, after)| {
            Some((
                rule.matches(&self.pair.before, self.at, &extent.span)?,
                after.clone(),
            ))
        })
    }

    /// How the rule's result compares with the author's, if the rule applies here.
    pub fn replay(&self, rule: &Rule) -> Option<Verdict> {
        let (found, after) = self.find(rule)?;
        let keeps_calling = rule.after.first() == rule.before.first();
        let is_for_reading = check::assigns_to_a_call(&self.pair.before, rule, &found);
        if keeps_calling && self.is_abandoned || is_for_reading {
            return None;
        }
        let is_same = match (&self.fate, after) {
            (Fate::Deleted, _) if !rule.deletes() => return Some(Verdict::Silent),
            (_, Some(after)) => self.gives(rule, &found, after),
            (Fate::Rewritten(_, new), None) => self.gives_a_call_in(rule, &found, new),
            _ => false,
        };
        let loses_nothing = || {
            !self
                .lost_slots(rule, &found)
                .any(|slot| self.survives(slot, &found.span))
        };
        if is_same {
            return Some(if loses_nothing() {
                Verdict::Agrees
            } else {
                Verdict::Differs
            });
        }
        let only_forwards = matches!(&self.fate, Fate::Rewritten(_, new) if self.pair.passes_new_parameter(self.at, new));
        Some(if keeps_calling && only_forwards {
            Verdict::Silent
        } else {
            Verdict::Differs
        })
    }

    fn gives(&self, rule: &Rule, found: &Match, after: Span) -> bool {
        let Some(words) = self.result(rule, found, after.start) else {
            return false;
        };
        let is_significant = |word: &&str| !matches!(*word, "(" | ")");
        let written = self.pair.after.texts(after);
        written
            .filter(is_significant)
            .eq(words.iter().map(String::as_str).filter(is_significant))
    }

    /// Whether the author wrote the rule's call, while also changing the code around it.
    fn gives_a_call_in(&self, rule: &Rule, found: &Match, clause: &Span) -> bool {
        let code = &self.pair.after;
        let callee = rule
            .after
            .first()
            .filter(|_| super::rule::text_at(&rule.after, 1) == "(");
        let mut calls = code.uses(callee.map_or("", Piece::text), clause.clone());
        calls.any(|at| self.gives(rule, found, at..code.skip(at + 1).min(clause.end)))
    }

    /// The rule's words, with variables as the new file has them: one may be a new parameter.
    fn result(&self, rule: &Rule, found: &Match, new_position: usize) -> Option<Vec<String>> {
        let resolved = rule.after.iter().map(|piece| match piece {
            Piece::Variable { .. } => piece
                .resolve(&self.pair.after, new_position)
                .map(Piece::Word),
            _ => Some(piece.clone()),
        });
        let rule = Rule {
            after: resolved.collect::<Option<_>>()?,
            ..rule.clone()
        };
        rule.result(&self.pair.before, found)
    }

    /// The operands and arguments of the match of which nothing is carried over.
    fn lost_slots(&self, rule: &Rule, found: &Match) -> impl Iterator<Item = Span> {
        let extent = self
            .extents
            .iter()
            .find(|(extent, _)| extent.span == found.span);
        let kept: Vec<Span> = (rule.before.iter().zip(&found.pieces))
            .filter(|(piece, _)| piece.text().is_empty() && rule.after.contains(piece))
            .map(|(_, span)| span.clone())
            .collect();
        let slots = extent
            .into_iter()
            .flat_map(|(extent, _)| extent.slots.clone());
        slots.filter(move |slot| {
            !kept
                .iter()
                .any(|span| span.start < slot.end && slot.start < span.end)
        })
    }

    /// Whether the author went on to use a dropped value somewhere else.
    fn survives(&self, value: Span, site: &Span) -> bool {
        let before = &self.pair.before;
        let start = value.start + usize::from(before.text(value.start) == "&" && value.len() > 1);
        let value = start..value.end;
        let is_owner = matches!(before.text(value.end), "." | "->");
        if is_owner || before.is_constant(value.clone()) {
            return false;
        }
        let function = before
            .function_at(self.at)
            .filter(|_| before.is_local(value.start));
        self.pair.gains_use(
            &value,
            site,
            &function.map_or(before.all(), |function| function.whole),
        )
    }

    /// What the rule's dropped holes and its remaining arguments stand for here.
    pub fn variety(&self, rule: &Rule) -> Option<(Vec<String>, usize)> {
        let (found, _) = self.find(rule)?;
        let code = &self.pair.before;
        let dropped = rule
            .dropped(&found)
            .into_iter()
            .map(|span| code.show(span))
            .collect();
        let rest = rule
            .value(&found, &Piece::Rest)
            .map_or(0, |rest| code.split_commas(rest).len());
        Some((dropped, rest))
    }

    pub fn commit(&self) -> &'a CommitRef {
        &self.example.commit
    }

    fn shown(&self) -> Option<Shown<'a>> {
        let before = self.pair.before.show(self.pair.clause_at(self.at)?);
        let after = match &self.fate {
            Fate::Rewritten(_, new) => self.pair.after.show(new.clone()),
            Fate::Deleted => String::new(),
            _ => return None,
        };
        let way = self
            .rules
            .first()
            .map_or_else(|| after.clone(), |rule| format!("{:?}", rule.after));
        Some(Shown {
            way,
            before,
            after,
            commit: self.commit(),
        })
    }
}

pub fn alternatives(sites: &[Site<'_>]) -> Vec<Alternative> {
    model::alternatives(&sites.iter().filter_map(Site::shown).collect::<Vec<_>>())
}
