//! Deletes what a fix leaves unused, so that it brings no new warning.

use std::collections::BTreeSet;

use prequel_syntax::{DeclarationKind, ItemKind, declarations};

use crate::code::Code;
use crate::edit::{self, Edit};
use crate::evidence::{Driver, mentions};
use crate::model::Proposal;
use crate::smpl::Smpl;

/// Each round may orphan the helpers of what the last one deleted.
const MOST_ROUNDS: usize = 8;

pub fn tidy(driver: &Driver<'_>, proposal: &mut Proposal) {
    let mut rules = Vec::new();
    for (file, text) in &mut proposal.texts {
        let before = Code::new(driver.files[*file].text);
        let is_elsewhere = |name: &str| {
            let mut others = driver
                .files
                .iter()
                .enumerate()
                .filter(|(other, _)| other != file);
            others.any(|(_, other)| !other.path.ends_with(".c") && mentions(other.text, name))
        };
        for _ in 0..MOST_ROUNDS {
            let after = Code::new(text);
            let mut edits = unused_locals(&before, &after, &mut rules);
            if driver.files[*file].path.ends_with(".c") {
                edits.extend(unused_statics(&before, &after, &is_elsewhere, &mut rules));
            }
            match edit::apply(text, &edits).filter(|_| !edits.is_empty()) {
                Some(tidied) => *text = tidied,
                None => break,
            }
        }
    }
    rules.into_iter().for_each(|rule| proposal.add_rule(rule));
}

fn unused_statics(
    before: &Code<'_>,
    after: &Code<'_>,
    is_elsewhere: &dyn Fn(&str) -> bool,
    rules: &mut Vec<String>,
) -> Vec<Edit> {
    let statics = after.items.iter().filter_map(|item| {
        let span = after.span_of(item.range.clone());
        let [declaration] = &declarations::of_item(after.src, item)[..] else {
            return None;
        };
        let is_plain = matches!(
            declaration.kind,
            DeclarationKind::Function | DeclarationKind::Variable
        ) && item.kind != ItemKind::MacroCall;
        (is_plain && after.text(span.start) == "static")
            .then(|| (declaration.name.clone(), item, span))
    });
    let statics: Vec<_> = statics.collect();
    let mut edits = Vec::new();
    for name in statics
        .iter()
        .map(|(name, ..)| name.as_str())
        .collect::<BTreeSet<_>>()
    {
        let own = statics.iter().filter(|(other, ..)| other == name);
        let is_own = |at: usize| own.clone().any(|(_, _, span)| span.contains(&at));
        let uses = |code: &Code<'_>| code.uses(name, code.all()).count();
        if !after.uses(name, after.all()).all(is_own)
            || uses(after) >= uses(before)
            || is_elsewhere(name)
        {
            continue;
        }
        for (_, item, span) in own {
            edits.push(edit::delete_item(after.src, item.range.clone()));
            let mut smpl = Smpl::default();
            match after
                .elements(span.clone())
                .find(|&at| after.text(at) == "=")
            {
                _ if item.kind == ItemKind::Function => {
                    smpl.remove(&format!("{name}(...) {{ ... }}"))
                }
                Some(equals) => smpl.remove(&format!("{} = ...;", after.show(span.start..equals))),
                None => smpl.remove(&after.show(span.clone())),
            }
            rules.push(smpl.to_string());
        }
    }
    edits
}

fn unused_locals(before: &Code<'_>, after: &Code<'_>, rules: &mut Vec<String>) -> Vec<Edit> {
    let definitions = after
        .items
        .iter()
        .filter(|item| item.kind == ItemKind::Function);
    let functions =
        definitions.filter_map(|item| after.function_at(after.span_of(item.range.clone()).start));
    let mut edits = Vec::new();
    for function in functions {
        let function_name = after.text(function.name);
        let body = function.body.unwrap_or_default();
        for declaration in after.leading_declarations(&body) {
            let Some((variable, value)) = after.local(&declaration) else {
                continue;
            };
            let name = variable.name.unwrap_or_default();
            let was_used = || {
                let old = before.definition_of(function_name).and_then(|old| old.body);
                old.is_some_and(|old| before.uses(&name, old).count() > 1)
            };
            let is_pure = value.is_none_or(|value| !after.has_effects(value));
            if is_pure && after.uses(&name, body.clone()).count() == 1 && was_used() {
                edits.push(edit::delete_clause(after, &declaration));
                let mut smpl = Smpl::default();
                smpl.keep(&format!("{function_name}(...) {{ ..."));
                smpl.remove(&format!("{};", after.show(declaration)));
                smpl.keep("... }");
                rules.push(smpl.to_string());
            }
        }
    }
    edits
}
