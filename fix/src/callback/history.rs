//! Learns from the examples what a callback needs besides its new signature.

use super::body::{return_statements, returns_success};
use super::change::{Change, Returning, Snippet};
use crate::code::{Code, Function, Signature, Span};
use crate::evidence::{Evidence, Example, is_ordinary, without_const};
use crate::model::{self, Proposal, Refusal, Shown, Support, by_frequency};
use crate::pair::Pair;
use crate::parameters;
use crate::rewrite::{self, Piece};

/// The fewest callbacks that must share a piece of code for it to be copied.
const LEAST_FOR_SNIPPET: usize = 2;

/// One version of a callback in an example.
struct Side<'a> {
    code: &'a Code<'a>,
    function: Function,
    signature: Signature,
    body: Span,
}

/// A callback whose signature an author changed. `after` is `None` if it gave way to another.
struct Site<'a> {
    example: &'a Example,
    before: Side<'a>,
    after: Option<Side<'a>>,
}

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

const FLIPPED: &str = "change the values that their callback returns";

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

impl<'a> Side<'a> {
    fn new(code: &'a Code<'a>, name: &str) -> Option<Self> {
        let function = code.definition_of(name)?;
        Some(Self {
            code,
            signature: code.signature(&function)?,
            body: function.body.clone()?,
            function,
        })
    }

    /// Whether the function takes as many parameters, and the same structs, as the signature.
    fn resembles(&self, signature: &Signature) -> bool {
        let tag = |ty: &prequel_syntax::Type| {
            ty.target()
                .and_then(|target| target.tag().map(str::to_owned))
        };
        self.signature
            .types()
            .map(tag)
            .eq(signature.types().map(tag))
    }

    fn name_of(&self, position: usize) -> Option<&str> {
        self.signature.parameters.get(position)?.name.as_deref()
    }

    fn snippet(&self, span: Span) -> Snippet {
        let piece = |at: usize| {
            let is_parameter = |&position: &usize| {
                !self.code.is_member(at) && self.name_of(position) == Some(self.code.text(at))
            };
            let position = (0..self.signature.parameters.len()).find(is_parameter);
            position.map_or_else(|| Piece::word(self.code.text(at)), Piece::Hole)
        };
        span.map(piece).collect()
    }

    /// The `if` that opens the body, if it tests a new parameter.
    fn guard(&self, change: &Change) -> Option<(Span, (Snippet, Snippet))> {
        let declarations = self.code.leading_declarations(&self.body);
        let start = declarations
            .last()
            .map_or(self.body.start, |last| last.end + 1);
        let condition = self.code.inside(start + 1);
        let statement = condition.end + 1..self.code.expression_end(condition.end + 1);
        let test = self.snippet(condition);
        let is_guard = self.code.text(start) == "if"
            && self.code.text(statement.start) == "return"
            && change
                .added()
                .any(|position| test.contains(&Piece::Hole(position)));
        is_guard.then(|| (start..statement.end, (test, self.snippet(statement))))
    }

    fn head(&self) -> String {
        self.code
            .show(self.function.whole.start..self.body.start - 1)
    }
}

impl<'a> Site<'a> {
    /// What the author did beyond the change, if anything that bears on it.
    fn fault(&self, evidence: &Evidence<'_>, change: &Change) -> Option<String> {
        let Some(after) = &self.after else {
            return Some("put another function in their callback's place".into());
        };
        let guard = after
            .guard(change)
            .filter(|(_, guard)| Some(guard) == change.guard.as_ref());
        if change.guard.is_some() && guard.is_none() {
            return Some("handle the new parameter each in its own way".into());
        }
        let in_guard = |at: &usize| guard.as_ref().is_some_and(|(span, _)| span.contains(at));
        for position in change.added() {
            let is_input = !change.is_output(evidence.target, position);
            let is_passed_on =
                |&at: &usize| is_input && after.code.callee_of_argument(&(at..at + 1)).is_some();
            let mut uses = after.code.uses(
                after.name_of(position).unwrap_or_default(),
                after.body.clone(),
            );
            if uses.any(|at| !in_guard(&at) && !is_passed_on(&at)) {
                return Some(format!(
                    "use the new `{}`",
                    change.new.parameters[position].text
                ));
            }
        }
        let statements = return_statements(after.code, &after.body);
        let returns_more = change.result == Returning::Added
            && !statements
                .iter()
                .all(|statement| returns_success(after.code, statement));
        (returns_more || self.flips_results(change)).then(|| FLIPPED.to_owned())
    }

    /// Whether a returned constant became another, or a returned value was negated.
    fn flips_results(&self, change: &Change) -> bool {
        let (before, Some(after)) = (&self.before, &self.after) else {
            return false;
        };
        if !matches!(change.result, Returning::Kept | Returning::Converted) {
            return false;
        }
        let (old, new) = (
            return_statements(before.code, &before.body),
            return_statements(after.code, &after.body),
        );
        let flips = |(old, new): (&Span, &Span)| {
            let is_constant = before.code.is_constant(old.clone());
            let negates =
                (before.code.text(old.start + 1) == "!") != (after.code.text(new.start + 1) == "!");
            (is_constant || negates || change.result == Returning::Converted)
                && !before.code.same(old.clone(), after.code, new.clone())
        };
        old.len() == new.len() && old.iter().zip(&new).any(flips)
    }

    /// The value of the local variable that took the place of an old parameter.
    fn derivation(&self, position: usize) -> Option<Snippet> {
        let (after, old) = (
            self.after.as_ref()?,
            &self.before.signature.parameters[position],
        );
        let locals = after.code.leading_declarations(&after.body);
        let (_, value) = (locals
            .iter()
            .filter_map(|declaration| after.code.local(declaration)))
        .find(|(local, _)| {
            local.name == old.name && without_const(&local.ty) == without_const(&old.ty)
        })?;
        Some(after.snippet(value?))
    }

    fn shown(&self, fault: Option<String>) -> Shown<'a> {
        Shown {
            way: fault.unwrap_or_default(),
            before: self.before.head(),
            after: self.after.as_ref().map(Side::head).unwrap_or_default(),
            commit: &self.example.commit,
        }
    }
}
