//! Finds the struct of a member when neither the log nor the driver's code names it.
//!
//! A name such as `read` is a member of a hundred structs. Only one that the two versions single
//! out is accepted, since the history of any other would be a false explanation.

use std::collections::BTreeMap;

use prequel_fix::alias_target;
use prequel_indexer::Declared;
use prequel_kernel::{Api, Kernel};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::Type;

use super::{Diagnoser, is_loss};

/// The declarations of one member's name, by their struct.
type ByStruct = BTreeMap<String, Vec<Declared>>;

/// Fills in the issue's struct, or else says that it is unknown.
pub fn identify(issue: &mut Issue, Diagnoser { driver, old, new }: Diagnoser) {
    if let Some(real) = (issue.container.as_ref()).and_then(|own| tag_behind_alias(own, old)) {
        issue.container = Some(real);
        issue.summarize();
    }
    let Some(name) = issue.symbol.clone().filter(|_| issue.lacks_container()) else {
        return;
    };
    issue.container = only_holder(
        issue,
        &members_named(old, &name),
        &members_named(new, &name),
    );
    issue.summarize();
    if issue.container.is_none() {
        let remedy = match driver.paths().is_empty() {
            false => "Look up its type, and run `prequel symbol STRUCT.MEMBER`",
            true => "Give the driver's folder with --source",
        };
        issue.details.advice = Some(format!(
            "The struct that has this {name} is unknown, so its change was not looked up. {remedy}."
        ));
    }
}

/// A renamed struct may keep its old name as a macro.
fn tag_behind_alias(name: &str, kernel: &Kernel) -> Option<String> {
    let is_tag = |name: &str| Api::Tag(name.to_owned()).is_in(kernel);
    let real = (!is_tag(name)).then(|| alias_target(name, kernel))?;
    real.filter(|real| is_tag(real))
}

fn members_named(kernel: &Kernel, name: &str) -> ByStruct {
    let mut by_struct = ByStruct::new();
    for (_, declared) in kernel.members_named_anywhere(name) {
        if let Some(container) = declared.container.clone() {
            by_struct.entry(container).or_default().push(declared);
        }
    }
    by_struct
}

fn only_holder(issue: &Issue, at_source: &ByStruct, at_target: &ByStruct) -> Option<String> {
    let has_type = |members: &ByStruct, holder: &str, spelling: &Option<String>| {
        let wanted = spelling.as_deref().and_then(Type::parse);
        let mut declarations = members.get(holder).into_iter().flatten();
        wanted.is_some_and(|wanted| declarations.any(|declared| fits(issue, declared, &wanted)))
    };
    let is_expected = |holder: &&String| has_type(at_target, holder, &issue.details.expected_type);
    let was_given = |holder: &&String| has_type(at_source, holder, &issue.details.actual_type);
    let has_changed = |holder: &&String| match at_target.get(*holder) {
        None => is_loss(issue.kind),
        Some(now) => {
            let is_kept = |old: &Declared| now.iter().any(|new| new.signature == old.signature);
            !is_loss(issue.kind) && !at_source[*holder].iter().all(is_kept)
        }
    };
    let mut holders: Vec<&String> = at_source.keys().collect();
    // A compiler may spell a type otherwise than the header does, and then no struct fits it.
    if holders.iter().any(is_expected) {
        holders.retain(is_expected);
    } else if issue.details.expected_type.is_some() {
        holders.retain(|holder| was_given(holder) && has_changed(holder));
    } else {
        holders.retain(has_changed);
    }
    for narrows in [&has_changed as &dyn Fn(&&String) -> bool, &was_given] {
        if holders.iter().any(narrows) {
            holders.retain(narrows);
        }
    }
    match holders[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}

/// Whether the part of the declaration that the issue is about has the type `wanted`.
fn fits(issue: &Issue, declared: &Declared, wanted: &Type) -> bool {
    let Some(whole) = declared
        .declaration()
        .and_then(|declaration| declaration.ty())
    else {
        return false;
    };
    let position = issue
        .details
        .argument
        .and_then(|position| position.checked_sub(1));
    let part = match (issue.kind, whole.callable()) {
        (Kind::ArgType, Some((_, parameters))) => {
            position.and_then(|position| parameters.get(position as usize))
        }
        (Kind::ReturnType, Some((result, _))) => Some(result),
        _ => Some(&whole),
    };
    // Clang gives a function's own type where gcc gives that of a pointer to it.
    part.is_some_and(|part| match part.callable() {
        Some(function) => wanted.callable() == Some(function),
        None => part.unqualified() == wanted.unqualified(),
    })
}
