//! Functions whose type stays the same while their meaning changes.

use prequel_kernel::signature::Signature;
use prequel_kernel::{Found, Kernel};
use prequel_syntax::words;
use prequel_syntax::{DeclarationKind, Type};

use super::{Caution, CautionKind, Use};
use crate::forecast::Pair;

/// How far after a call its result is looked for in a test.
const TEST_DISTANCE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Failure {
    Null,
    ErrorPointer,
}

fn function(kernel: &Kernel<'_>, name: &str) -> Option<Found> {
    kernel
        .declared(name)
        .into_iter()
        .find(|it| it.declaration.kind == DeclarationKind::Function)
}

pub fn changed(pair: &Pair<'_>, name: &str, uses: &[Use<'_>]) -> Option<Caution> {
    uses.first()?;
    let (before, now) = (
        function(pair.old_kernel, name)?,
        function(pair.new.kernel, name)?,
    );
    let ty = now.declaration.ty()?;
    let (returns, types) = ty.callable()?;
    if let Some([left, right]) = swapped(&before, &now, types) {
        let summary = format!(
            "The parameters {left} and {right} of {name} have one type, and changed places."
        );
        return Some(Caution::new(
            pair,
            CautionKind::SwappedArguments,
            name,
            uses,
            summary,
        ));
    }
    returns.target()?;
    let tested: Vec<_> = uses
        .iter()
        .filter_map(|it| Some((*it, tested_for(pair, *it)?)))
        .collect();
    tested.first()?;
    let is_now = failure(pair.new.kernel, &now)?;
    let stale: Vec<_> = tested
        .iter()
        .filter(|it| it.1 != is_now)
        .map(|it| it.0)
        .collect();
    stale.first()?;
    failure(pair.old_kernel, &before).filter(|was| *was != is_now)?;
    let summary = match is_now {
        Failure::Null => {
            format!("{name} now fails with NULL, but the driver tests for an error pointer.")
        }
        Failure::ErrorPointer => {
            format!("{name} now fails with an error pointer, but the driver tests for NULL.")
        }
    };
    Some(Caution::new(
        pair,
        CautionKind::FailureValue,
        name,
        &stale,
        summary,
    ))
}

fn parameter_names(function: &Found) -> Option<Vec<String>> {
    let parameters = Signature::parse(&function.declaration.text)?.parameters;
    parameters.into_iter().map(|own| own.name).collect()
}

/// Two parameters of which each has the other's old name.
fn swapped(before: &Found, now: &Found, types: &[Type]) -> Option<[String; 2]> {
    let (old, new) = (parameter_names(before)?, parameter_names(now)?);
    if old == new || before.declaration.ty()?.callable()?.1 != types {
        return None;
    }
    (0..types.len()).find_map(|left| {
        let right = new.iter().position(|name| Some(name) == old.get(left))?;
        let is_swap =
            left != right && old.get(right) == new.get(left) && types.get(right) == types.get(left);
        is_swap.then(|| [old[left].clone(), old[right].clone()])
    })
}

/// How the `if` after `variable = call(...)` tests the variable.
fn tested_for(pair: &Pair<'_>, (path, offset): Use<'_>) -> Option<Failure> {
    let live = &pair.new.files.get(path)?.live;
    let assigned = live[..offset]
        .trim_ascii_end()
        .strip_suffix(b"=")?
        .trim_ascii_end();
    let variable = assigned
        .rsplit(|byte| !prequel_syntax::lexer::is_name_byte(*byte))
        .next()?;
    let after = words::read(live, offset..live.len().min(offset + TEST_DISTANCE));
    let open = after.iter().position(|word| word.is("if"))? + 1;
    let test = after.get(words::inside(&after, open))?;
    test.iter().find(|word| word.text == variable)?;
    let has = |name: &str| test.iter().any(|word| word.is(name));
    match (has("IS_ERR"), has("!") || has("NULL")) {
        _ if has("IS_ERR_OR_NULL") => None,
        (true, _) if !has("||") => Some(Failure::ErrorPointer),
        (false, true) => Some(Failure::Null),
        _ => None,
    }
}

/// By the function's bodies, or else its comment. `None` if they show both ways, or neither.
fn failure(kernel: &Kernel<'_>, function: &Found) -> Option<Failure> {
    let only = |null: bool, error: bool| match (null, error) {
        (true, false) => Some(Failure::Null),
        (false, true) => Some(Failure::ErrorPointer),
        _ => None,
    };
    let mut bodies = kernel.definitions(&function.declaration.name);
    // Beside an exported function, an inline one is the stub for when it is configured out.
    if bodies.iter().any(|it| it.path.ends_with(".c"))
        || !function.declaration.text.contains("static")
    {
        bodies.retain(|it| it.path.ends_with(".c"));
    }
    let returns = |start: &str| {
        bodies
            .iter()
            .any(|it| it.text.contains(&format!("return {start}")))
    };
    only(returns("NULL"), returns("ERR_")).or_else(|| {
        let comment = kernel
            .comment_before(function)
            .filter(|_| bodies.is_empty())?;
        let (_, result) = comment.split_once("Return")?;
        only(
            result.contains("NULL"),
            result.contains("ERR_PTR") || result.contains("error pointer"),
        )
    })
}
