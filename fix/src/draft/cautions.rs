//! Finds the places of a driver at which a way's conditions do not hold.
//!
//! ```c
//! static void mark(struct vm_area_struct *vma) { vma->vm_flags |= VM_IO; }
//! static vm_fault_t fault(struct vm_fault *vmf) { mark(vmf->vma); ... }
//! static const struct vm_operations_struct ops = { .fault = fault };
//! ```
//!
//! The use in `mark` is inside `vm_operations_struct.fault`, since that callback leads to it.

use std::collections::{BTreeMap, BTreeSet};

use prequel_syntax::{Field, Node};

use super::Work;
use crate::actions::Made;
use crate::code::function::Function;
use crate::code::{tokens, uses};
use crate::migration::{Caution, Way};
use crate::pattern::clause;
use crate::pattern::rule::{Compiled, Rule};
use crate::pattern::term::Term;

/// Asks for a review at each use that one of the way's cautions describes.
pub fn heed(way: &Way, work: &mut Work) -> Made {
    let mut entries_of = BTreeMap::new();
    for caution in &way.cautions {
        let forms = caution
            .at
            .iter()
            .map(|pattern| Rule::new(pattern, "").compile());
        let forms: Vec<Compiled> = forms.collect::<Result<_, _>>()?;
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            let (around, host) = (
                Term::of(clause::around(name)),
                host(name).unwrap_or_default(),
            );
            let is_of_form =
                forms.is_empty() || forms.iter().any(|it| it.at(name, &around).is_some());
            let is_anywhere = caution.inside.is_empty() && caution.outside.is_empty();
            if is_of_form
                && (is_anywhere
                    || is_reached(
                        caution,
                        entries_of
                            .entry(host)
                            .or_insert_with_key(|it| entries(work, it)),
                    ))
            {
                work.ask_to_check(format!("{}: {}", work.place(spot), caution.check));
            }
        }
    }
    Ok(())
}

fn is_reached(caution: &Caution, entries: &BTreeSet<String>) -> bool {
    let is_among = |entry: &String, parts: &[String]| parts.iter().any(|it| entry.contains(it));
    entries.iter().any(|entry| {
        is_among(entry, &caution.inside)
            || !caution.outside.is_empty() && !is_among(entry, &caution.outside)
    })
}

fn host(node: Node<'_>) -> Option<String> {
    Function::around(node).map(|own| tokens::show(own.name))
}

/// How the kernel comes to run this function: each `tag.member` that is given a function which leads to
/// it. A function that is handed over in another way, or not at all, counts by its own name.
fn entries(work: &Work, function: &str) -> BTreeSet<String> {
    let mut pending = vec![function.to_owned()];
    let (mut seen, mut found) = (BTreeSet::new(), BTreeSet::new());
    while let Some(function) = pending.pop() {
        if !seen.insert(function.clone()) {
            continue;
        }
        let mut is_used = false;
        let files = work
            .files
            .iter()
            .enumerate()
            .filter(|_| !function.is_empty());
        for (file, source) in files {
            for tree in source.trees_with(&function) {
                let leaves = tree.root().leaves();
                let namesakes = leaves.filter(|leaf| leaf.text() == function.as_bytes());
                for name in namesakes.filter(|leaf| uses::is_plain_use(*leaf)) {
                    is_used = true;
                    match (host(name), member_given(work, file, name)) {
                        (_, Some(member)) => _ = found.insert(member),
                        (Some(caller), _) if name.field_name() == Some(Field::Function) => {
                            pending.push(caller);
                        }
                        _ => _ = found.insert(function.clone()),
                    }
                }
            }
        }
        found.extend((!is_used).then_some(function));
    }
    found
}

/// The member that this name of a function is stored in.
fn member_given(work: &Work, file: usize, name: Node<'_>) -> Option<String> {
    let is_given = |member: &Node<'_>| {
        uses::value_given(*member).is_some_and(|value| uses::names_given(value).contains(&name))
    };
    let mut members = clause::around(name).leaves();
    let member =
        members.find(|leaf| leaf.is_named() && uses::is_member(*leaf) && is_given(leaf))?;
    let owner = work.typed(file, |definitions| uses::owner(member, definitions));
    Some(format!(
        "{}.{}",
        owner.unwrap_or_default(),
        tokens::show(member)
    ))
}
