//! Learns from the examples what a callback needs besides its new signature.

use super::change::{Change, Returning, Snippet};
use super::site::{FLIPPED, Side, Site};
use crate::code::Signature;
use crate::evidence::{Evidence, Example, is_ordinary};
use crate::model::{self, Proposal, Refusal, Shown, Support, by_frequency};
use crate::pair::Pair;
use crate::parameters;
use crate::rewrite::{self, Piece};

/// The fewest callbacks that must share a piece of code for it to be copied.
const LEAST_FOR_SNIPPET: usize = 2;

/// The change, and a proposal that has its support but no edits yet.
pub fn learn(
    evidence: &Evidence<'_>,
    old: Signature,
    new: Signature,
) -> Result<(Change, Proposal), Refusal> {
    let at_target = evidence.examples_at_target();
    let (pairs, pairs_at_target) = (rewrite::read(&evidence.examples), rewrite::read(&at_target));
    let by_commit = sites(evidence, &evidence.examples, &pairs, &old, &new);
    let lasting = sites(evidence, &at_target, &pairs_at_target, &old, &new);
    let sites = if by_commit.is_empty() {
        &lasting
    } else {
        &by_commit
    };

    let layout = layout(&old, &new, sites)?;
    let mut change = Change::new(evidence.target, old, new, layout);
    learn_snippets(evidence, &mut change, sites);
    let faults: Vec<Option<String>> = sites
        .iter()
        .map(|site| site.fault(evidence, &change))
        .collect();
    let agreeing = sites
        .iter()
        .zip(&faults)
        .filter(|(_, fault)| fault.is_none());
    let support = Support {
        agreeing: agreeing.clone().count(),
        sites: sites.len(),
    };
    // The meaning of a result can change in a later commit that leaves the type alone.
    let later_flips = lasting
        .iter()
        .filter(|site| site.flips_results(&change))
        .count();
    let fault = match by_frequency(faults.iter().flatten()).first() {
        Some((fault, _)) if 2 * support.agreeing <= support.sites => Some((*fault).clone()),
        _ if later_flips > 0 && 2 * later_flips >= lasting.len() => Some(FLIPPED.to_owned()),
        _ => None,
    };
    if let Some(fault) = fault {
        let shown: Vec<Shown<'_>> = sites
            .iter()
            .zip(faults)
            .map(|(site, fault)| site.shown(fault))
            .collect();
        let reason = format!("A new signature is not enough: most examples also {fault}.");
        return Err(Refusal {
            reason,
            alternatives: model::alternatives(&shown),
        });
    }
    if sites.is_empty() {
        needs_no_example(evidence, &change)?;
    }
    let commits = model::cite(agreeing.map(|(site, _)| &site.example.commit));
    Ok((
        change,
        Proposal {
            support: (support.sites > 0).then_some(support),
            commits,
            ..Proposal::default()
        },
    ))
}

fn needs_no_example(evidence: &Evidence<'_>, change: &Change) -> Result<(), Refusal> {
    if let Some(output) = change
        .added()
        .find(|&position| change.is_output(evidence.target, position))
    {
        let parameter = &change.new.parameters[output].text;
        return Err(
            format!("No example shows what to write through the new `{parameter}`.").into(),
        );
    }
    match change.result {
        Returning::Kept | Returning::Dropped => Ok(()),
        _ => Err(format!(
            "No example shows what to return as `{}`.",
            change.new.returns
        )
        .into()),
    }
}

fn sites<'a>(
    evidence: &Evidence<'_>,
    examples: &'a [Example],
    pairs: &'a [Pair<'a>],
    old: &Signature,
    new: &Signature,
) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    for (example, pair) in examples.iter().zip(pairs) {
        let mut names = super::handed_over(evidence, &pair.before, |_| true);
        let still = super::handed_over(evidence, &pair.after, |_| true);
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().filter(|name| still.contains(name)) {
            let Some(before) = Side::new(&pair.before, name).filter(|side| side.resembles(old))
            else {
                continue;
            };
            let after = Side::new(&pair.after, name);
            if after.as_ref().is_none_or(|after| {
                after.resembles(new) && !after.signature.same_type(&before.signature)
            }) {
                sites.push(Site {
                    example,
                    before,
                    after,
                });
            }
        }
    }
    sites
}

fn layout(
    old: &Signature,
    new: &Signature,
    sites: &[Site<'_>],
) -> Result<Vec<Option<usize>>, Refusal> {
    let mut layouts = parameters::layouts(old, new);
    if layouts.len() > 1 {
        let own = sites.iter().filter_map(|site| {
            Some(parameters::layouts(
                &site.before.signature,
                &site.after.as_ref()?.signature,
            ))
        });
        let commonest = by_frequency(own.filter(|layouts| layouts.len() == 1))
            .into_iter()
            .next();
        layouts = commonest.map(|(layouts, _)| layouts).unwrap_or_default();
    }
    layouts.pop().ok_or_else(|| {
        "Neither the declarations nor the examples show which parameter is which.".into()
    })
}

fn learn_snippets(evidence: &Evidence<'_>, change: &mut Change, sites: &[Site<'_>]) {
    let afters = || sites.iter().filter_map(|site| site.after.as_ref());
    let is_declared = |snippet: &Snippet| {
        let is_known = |name: &str| {
            evidence
                .target
                .declared(name)
                .iter()
                .any(|(_, found)| is_ordinary(found))
        };
        let free = snippet.iter().enumerate().filter(|&(at, piece)| {
            piece.is_name()
                && !matches!(
                    snippet.get(at.wrapping_sub(1)).map(Piece::text),
                    Some("." | "->" | "struct")
                )
        });
        free.map(|(_, piece)| piece.text()).all(is_known)
    };
    for position in 0..change.names.len() {
        change.names[position] = commonest(
            afters().filter_map(|after| after.name_of(position).map(str::to_owned)),
            1,
        );
    }
    let guards = afters().filter_map(|after| Some(after.guard(change)?.1));
    change.guard = commonest(guards, LEAST_FOR_SNIPPET.max(sites.len().div_ceil(2)))
        .filter(|(condition, statement)| is_declared(condition) && is_declared(statement));
    for position in 0..change.derivations.len() {
        let all: Vec<Snippet> = sites
            .iter()
            .filter_map(|site| site.derivation(position))
            .collect();
        let least = LEAST_FOR_SNIPPET.max((3 * all.len()).div_ceil(4));
        change.derivations[position] = commonest(all, least).filter(is_declared);
    }
}

fn commonest<T: PartialEq>(values: impl IntoIterator<Item = T>, least: usize) -> Option<T> {
    by_frequency(values)
        .into_iter()
        .next()
        .filter(|(_, count)| *count >= least)
        .map(|(value, _)| value)
}
