//! What else the driver asks of a function that it gives as a callback.

use prequel_kernel::Api;
use prequel_syntax::types::{Definitions, local_declaration};
use prequel_syntax::{Field, Node, NodeKind, Tree};

use super::Made;
use super::callback::Plan;
use crate::code::edit::Edit;
use crate::code::function::{Function, arguments, call_of};
use crate::code::respell::respell;
use crate::code::signature::Signature;
use crate::code::{tokens, typing, uses};
use crate::pattern::clause;
use crate::work::Work;

/// Whether the function must keep its signature for another member, or for the driver's own calls.
pub fn has_other_duties(work: &Work, plan: &Plan<'_>, from: usize) -> bool {
    let is_duty = |name: Node<'_>, definitions: &dyn Definitions| {
        if let Some(call) = call_of(name) {
            let loses_result =
                typing::is_void(&plan.new.returns) && clause::statement_of(call).is_none();
            let continues = |(at, from): (usize, &Option<usize>)| {
                from.is_some_and(|from| {
                    let (old, new) = (&plan.own.parameters[from].ty, &plan.new.parameters[at].ty);
                    typing::is_interchangeable(old, new, work.new)
                        || old.target().is_some()
                            && new.target().is_some()
                            && arguments(call)
                                .get(from)
                                .is_some_and(|given| changes_too(work, *given))
                })
            };
            let keeps_result =
                plan.callback.result.is_none() || clause::statement_of(call).is_some();
            return loses_result || !keeps_result || !plan.layout.iter().enumerate().all(continues);
        }
        let holder = name
            .parent()
            .filter(|_| matches!(name.field_name(), Some(Field::Value | Field::Right)));
        let member = holder.and_then(|holder| {
            holder
                .fields(Field::Designator)
                .last()
                .or(holder.field(Field::Left))
        });
        let member = member.and_then(|member| member.leaves().next_back());
        let api = member.and_then(|member| {
            Some(Api::Member {
                container: uses::owner(member, definitions)?,
                name: tokens::show(member),
            })
        });
        let wanted = api
            .filter(|api| api != work.api)
            .and_then(|api| Signature::of(&api, work.new));
        wanted.is_some_and(|wanted| !wanted.has_types_of(&plan.new, work.new))
    };
    references(work, &plan.name, from)
        .iter()
        .any(|(file, tree)| {
            let mut names = tree
                .root()
                .leaves()
                .filter(|leaf| leaf.text() == plan.name.as_bytes());
            work.typed(*file, |definitions| {
                names.any(|name| is_duty(name, definitions))
            })
        })
}

/// The items that may name the function. A static one is named only in its own file.
fn references(work: &Work, name: &str, from: usize) -> Vec<(usize, Tree)> {
    let declared = work.declarations_of_function(name, from);
    let is_local = declared.iter().all(|(file, _)| *file == from);
    let files = work
        .files
        .iter()
        .enumerate()
        .filter(|(file, _)| *file == from || !is_local);
    files
        .flat_map(|(file, source)| source.trees_with(name).map(move |tree| (file, tree)))
        .collect()
}

/// Whether an argument is NULL, or a parameter of another callback, whose own issue retypes it.
fn changes_too(work: &Work, given: Node<'_>) -> bool {
    let is_parameter = (local_declaration(given).filter(|_| given.is_leaf())).is_some_and(|name| {
        name.ancestors()
            .any(|outer| outer.kind() == NodeKind::ParameterDeclaration)
    });
    let caller = Function::around(given).map(|caller| tokens::show(caller.name));
    given.text() == b"NULL" || is_parameter && caller.is_some_and(|name| is_callback(work, &name))
}

/// The kernel fixes the signature of a function whose address is taken.
pub fn is_callback(work: &Work, name: &str) -> bool {
    let mut trees = work.files.iter().flat_map(|file| file.trees_with(name));
    trees.any(|tree| {
        tree.root().leaves().any(|leaf| {
            leaf.text() == name.as_bytes()
                && matches!(leaf.field_name(), Some(Field::Value | Field::Right))
        })
    })
}

/// The driver's own calls of the function lose or reorder arguments as it does.
pub fn own_calls(work: &Work, plan: &Plan<'_>, from: usize) -> Made<Vec<(usize, Edit)>> {
    let mut edits = Vec::new();
    for (file, tree) in references(work, &plan.name, from) {
        let names = tree
            .root()
            .leaves()
            .filter(|leaf| leaf.text() == plan.name.as_bytes());
        for call in names.filter_map(call_of) {
            let given = arguments(call);
            let mut dropped = (0..given.len()).filter(|old| !plan.layout.contains(&Some(*old)));
            let kept: Option<Vec<&[u8]>> = plan
                .layout
                .iter()
                .map(|from| Some(given.get((*from)?)?.text()))
                .collect();
            let (Some(kept), Some(list), false) = (
                kept,
                call.field(Field::Arguments),
                dropped.any(|old| tokens::has_effects(given[old].text())),
            ) else {
                let place = work.files[file].place(call.range().start);
                return Err(format!(
                    "The driver's own call of `{}` at {place} cannot follow.",
                    plan.name
                )
                .into());
            };
            let changes = respell(
                &work.files[file],
                list.range(),
                [b"(", &kept.join(&b", "[..])[..], b")"].concat(),
            );
            edits.extend(changes.into_iter().map(|edit| (file, edit)));
        }
    }
    Ok(edits)
}
