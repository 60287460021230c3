//! Checks a rule's result against the target's declarations and the code around it.

use prequel_syntax::{DeclarationKind, Type};

use super::place::Place;
use super::rule::{self, Match, Piece, Rule, text_at};
use crate::code::{Code, Signature};
use crate::evidence::{
    self, Driver, Evidence, is_integer, is_interchangeable, is_ordinary, without_const,
};

/// Why the rule must not be applied at this place, if so.
pub fn fits(
    evidence: &Evidence<'_>,
    driver: &Driver<'_>,
    place: &Place<'_>,
    rule: &Rule,
    found: &Match,
) -> Result<(), String> {
    keeps_behaviour(place.code, rule, found)?;
    for position in 0..rule.after.len() {
        exists(evidence, driver, place, rule, position)?;
    }
    keeps_types(evidence, place, rule, found)
}

fn keeps_behaviour(code: &Code<'_>, rule: &Rule, found: &Match) -> Result<(), String> {
    for hole in rule
        .before
        .iter()
        .filter(|piece| matches!(piece, Piece::Hole(_)))
    {
        let count = |pieces: &[Piece]| pieces.iter().filter(|piece| *piece == hole).count();
        let value = rule.value(found, hole).unwrap_or_default();
        let is_run_otherwise = count(&rule.after) == 0 || count(&rule.after) > count(&rule.before);
        if is_run_otherwise && code.has_effects(value.clone()) {
            return Err(format!(
                "`{}` may have effects that the rule would change",
                code.show(value)
            ));
        }
    }
    if rule.deletes() && code.is_controlled(found.span.start) {
        return Err("the statement to delete is the whole body of an `if` or a loop".into());
    }
    if assigns_to_a_call(code, rule, found) {
        return Err("the member is written to, and the examples only read it".into());
    }
    Ok(())
}

pub fn assigns_to_a_call(code: &Code<'_>, rule: &Rule, found: &Match) -> bool {
    let ends_in_call = |pieces: &[Piece]| pieces.last().is_some_and(|last| last.text() == ")");
    ends_in_call(&rule.after) && !ends_in_call(&rule.before) && code.is_written(&found.span)
}

/// Whether the target has the name at this position of the rule's result.
fn exists(
    evidence: &Evidence<'_>,
    driver: &Driver<'_>,
    place: &Place<'_>,
    rule: &Rule,
    position: usize,
) -> Result<(), String> {
    let piece = &rule.after[position];
    if let Piece::Variable { ty, name } = piece {
        let wanted = name
            .as_ref()
            .map_or(String::new(), |name| format!(" called `{name}`"));
        let missing = || {
            format!(
                "the examples pass a variable of type `{ty}`{wanted}, and there is not exactly one here"
            )
        };
        return piece
            .resolve(place.code, place.at)
            .map(drop)
            .ok_or_else(missing);
    }
    let name = piece.text();
    let is_kept = name != evidence.symbol() && rule.before.contains(piece);
    if !piece.is_name() || is_kept || matches!(name, "NULL" | "true" | "false") {
        return Ok(());
    }
    let is_bare = rule.before.len() == 1;
    let previous = match position.checked_sub(1) {
        Some(previous) => text_at(&rule.after, previous),
        None if is_bare => place.code.text_before(place.at),
        None => "",
    };
    let has = |kinds: &[DeclarationKind]| {
        evidence
            .target
            .declared(name)
            .iter()
            .any(|(_, found)| kinds.contains(&found.kind))
    };
    let is_declared = match previous {
        "." | "->"
            if position == rule.anchor
                && rule.keeps_owner()
                && evidence.issue.container.is_some() =>
        {
            !evidence.namesakes(evidence.target, name).is_empty()
        }
        "." | "->" => true,
        "struct" | "union" | "enum" => has(&[DeclarationKind::Struct, DeclarationKind::Enum]),
        _ if !driver.declarations_of(name).is_empty() => return Ok(()),
        _ => evidence
            .target
            .declared(name)
            .iter()
            .any(|(_, found)| is_ordinary(found)),
    };
    if !is_declared {
        return Err(format!(
            "the examples use `{name}`, which the target does not declare"
        ));
    }
    let arguments = match rule::arguments(&rule.after, position) {
        Some(_) if rule.after.contains(&Piece::Rest) => None,
        None if is_bare && rule.after.len() == 1 => {
            place.code.arguments(place.at).map(|all| all.len())
        }
        all => all.map(|all| all.len()),
    };
    match arguments.filter(|_| !matches!(previous, "." | "->")) {
        Some(count) if !takes(evidence, name, count) => Err(format!(
            "the target's `{name}` does not take {count} arguments, as in the examples"
        )),
        _ => Ok(()),
    }
}

/// Whether the target's function or macro can be called with this many arguments.
pub fn takes(evidence: &Evidence<'_>, name: &str, arguments: usize) -> bool {
    let declarations = evidence.target.declared(name);
    let verdicts: Vec<bool> = (declarations.iter().filter(|(_, found)| is_ordinary(found)))
        .filter_map(|(_, found)| match found.kind {
            DeclarationKind::Macro => {
                let list = found.text.split_once('(')?.1.trim_end_matches(')');
                let count = list.split_terminator(',').count();
                Some(arguments == count || list.ends_with("...") && arguments + 1 >= count)
            }
            _ => Some(Signature::parse(&found.text)?.accepts(arguments)),
        })
        .collect();
    verdicts.is_empty() || verdicts.contains(&true)
}

fn keeps_types(
    evidence: &Evidence<'_>,
    place: &Place<'_>,
    rule: &Rule,
    found: &Match,
) -> Result<(), String> {
    let is_renaming = rule.only_renames();
    if !rule.keeps_owner() {
        return Ok(());
    }
    let name = text_at(&rule.after, rule.anchor);
    let typed = |revision, name| {
        evidence
            .namesakes(revision, name)
            .into_iter()
            .find(|(_, d)| d.ty().is_some())
    };
    let (Some((_, old)), Some((_, new))) = (
        typed(evidence.source, evidence.symbol()),
        typed(evidence.target, name),
    ) else {
        return Ok(());
    };
    let differs = || format!("`{}` is not of the same type as `{}`", new.text, old.text);
    let signatures = (evidence::function_type(evidence.source, &old.text))
        .zip(evidence::function_type(evidence.target, &new.text));
    let is_sound = match (signatures, old.ty().zip(new.ty())) {
        // The next round finds a callback that differs in no more than this, and fixes it.
        (Some((old, new)), _) if evidence.is_member() => {
            !is_renaming
                || old
                    .types()
                    .map(without_const)
                    .eq(new.types().map(without_const))
        }
        (Some((old, new)), _) => {
            let call = super::extents::core(place.code, place.at);
            let uses_result = !place.code.is_clause(&call) && found.span.end <= call.end;
            if uses_result && without_const(&old.returns) != without_const(&new.returns) {
                return Err(format!(
                    "the result is used, and `{name}` returns `{}` for `{}`",
                    new.returns, old.returns
                ));
            }
            invents_no_cookie(rule, &new)?;
            let mut carried = carried_arguments(rule, &old, &new).into_iter();
            carried.all(|(old, new)| {
                let is_flag =
                    |ty: &Type| ty.to_string() == "bool" || is_integer(evidence.target, ty);
                is_interchangeable(evidence.target, old, new)
                    || is_untyped(new) && old.target().is_some()
                    || is_flag(old) && is_flag(new)
            })
        }
        (None, Some((_, new))) if is_written_through_const(place, rule, &new) => false,
        (None, Some((old, new))) => !is_renaming || is_interchangeable(evidence.target, &old, &new),
        _ => true,
    };
    if is_sound { Ok(()) } else { Err(differs()) }
}

fn is_written_through_const(place: &Place<'_>, rule: &Rule, member: &Type) -> bool {
    matches!(member.target(), Some(Type::Const(_)))
        && text_at(&rule.after, rule.anchor + 1) == "->"
        && place
            .code
            .is_written(&super::extents::core(place.code, place.at))
}

fn is_untyped(ty: &Type) -> bool {
    without_const(ty).to_string() == "void *"
}

/// What goes in a new `void *` is the driver's own affair, however alike the examples are, and the
/// compiler takes anything there.
fn invents_no_cookie(rule: &Rule, new: &Signature) -> Result<(), String> {
    let is_invented = |argument: &[Piece]| {
        let count = |pieces: &[Piece]| {
            pieces
                .iter()
                .filter(|piece| argument.contains(piece) && piece.text().is_empty())
                .count()
        };
        count(&rule.after) > count(&rule.before)
    };
    let arguments = rule::arguments(&rule.after, 0).unwrap_or_default();
    let mut passed = arguments.into_iter().zip(&new.parameters);
    match passed.find(|(argument, parameter)| is_untyped(&parameter.ty) && is_invented(argument)) {
        Some((_, parameter)) => Err(format!(
            "only the driver's author knows what to pass as `{}`",
            parameter.text
        )),
        None => Ok(()),
    }
}

/// The old and new type of each argument that the rule passes on as it is.
fn carried_arguments<'a>(
    rule: &Rule,
    old: &'a Signature,
    new: &'a Signature,
) -> Vec<(&'a Type, &'a Type)> {
    if rule.before.len() == 1 {
        return old.types().zip(new.types()).collect();
    }
    let before = rule::arguments(&rule.before, 0).unwrap_or_default();
    let after = rule::arguments(&rule.after, 0).unwrap_or_default();
    let carried = |(argument, ty): (&&[Piece], &'a Type)| {
        let position = before
            .iter()
            .position(|own| matches!(own, [Piece::Hole(_)]) && own == argument)?;
        Some((old.types().nth(position)?, ty))
    };
    after.iter().zip(new.types()).filter_map(carried).collect()
}
