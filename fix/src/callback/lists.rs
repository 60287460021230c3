//! Edits a callback's heads, and the arguments of calls to it.

use prequel_syntax::{Macros, Type};

use super::change::{Change, Plan, Returning};
use crate::code::{Code, Function, Parameter, Span};
use crate::edit::Edit;
use crate::evidence::without_const;
use crate::model::Refusal;

pub fn head_edits(code: &Code<'_>, head: &Function, change: &Change, plan: &Plan<'_>) -> Vec<Edit> {
    if head.parameters.len() != change.old.parameters.len() {
        return Vec::new();
    }
    let declaration =
        |position: usize| change.new.parameters[position].named(&plan.names[position]);
    let mut edits = list_edits(
        code,
        head.name + 1,
        &head.parameters,
        &change.layout,
        declaration,
        "void",
    );
    for position in (0..change.layout.len()).filter(|&position| plan.retyped[position]) {
        let Some(from) = change.layout[position] else {
            continue;
        };
        let Parameter { ty, .. } = &plan.own.parameters[from];
        let span = head.parameters[from].clone();
        let requalified = requalify(code, &span, ty, &change.new.parameters[position].ty);
        edits.push(
            requalified.unwrap_or_else(|| Edit::replace(code.bytes(span), declaration(position))),
        );
    }
    if let Some(span) = return_type(code, head).filter(|_| plan.changes_result_type) {
        let (own, new) = (&plan.own.returns, &change.new.returns);
        edits.push(
            requalify(code, &span, own, new).unwrap_or_else(|| retype_result(code, span, new)),
        );
    }
    edits
}

/// The specifiers that spell the type, without storage class and attributes.
pub fn return_type(code: &Code<'_>, head: &Function) -> Option<Span> {
    let is_type = |&at: &usize| {
        !matches!(code.text(at), "static" | "extern" | "inline" | "(")
            && !Macros::builtin().is_attribute(code.text(at).as_bytes())
    };
    let mut words = code.elements(head.specifiers.clone()).filter(is_type);
    let first = words.next()?;
    Some(first..words.last().unwrap_or(first) + 1)
}

fn retype_result(code: &Code<'_>, span: Span, new: &Type) -> Edit {
    let (mut bytes, mut text) = (code.bytes(span.clone()), new.to_string());
    let gap = bytes.end..code.words[span.end].bytes.start;
    match (text.ends_with('*'), &code.src[gap.clone()]) {
        (true, b" ") => bytes.end = gap.end,
        (false, b"") => text.push(' '),
        _ => {}
    }
    Edit::replace(bytes, text)
}

/// Adds or removes one `const`, if that is all the difference.
fn requalify(code: &Code<'_>, span: &Span, own: &Type, new: &Type) -> Option<Edit> {
    let (from, to) = (own.target()?, new.target()?);
    if without_const(own) != without_const(new) || from.target().is_some() {
        return None;
    }
    if matches!(to, Type::Const(_)) {
        return Some(Edit::insert(code.bytes(span.clone()).start, "const "));
    }
    let at = span.clone().find(|&at| code.text(at) == "const")?;
    Some(Edit::delete(
        code.words[at].bytes.start..code.words[at + 1].bytes.start,
    ))
}

/// A direct call follows suit if it loses only plain arguments, and gains only what its caller does.
pub fn call_edits(
    code: &Code<'_>,
    at: usize,
    change: &Change,
    plan: &Plan<'_>,
    caller: Option<&Plan<'_>>,
) -> Result<Vec<Edit>, Refusal> {
    let arguments = code.arguments(at).unwrap_or_default();
    let is_dropped = |position: usize| !change.layout.contains(&Some(position));
    let loses_effects = (arguments.iter().enumerate())
        .any(|(position, span)| is_dropped(position) && code.has_effects(span.clone()));
    let keeps_result = match change.result {
        Returning::Kept | Returning::Added => true,
        Returning::Dropped => code.is_clause(&(at..code.skip(at + 1))),
        Returning::Moved(_) | Returning::Converted => false,
    };
    let is_renamed = |(from, name): (&Option<usize>, &String)| {
        from.is_none_or(|from| plan.own.parameters[from].name.as_ref() != Some(name))
    };
    let needs_values = change.layout.iter().zip(&plan.names).any(is_renamed);
    let has_values = caller.is_some() && !plan.retyped.contains(&true);
    if arguments.len() != change.old.parameters.len()
        || loses_effects
        || !keeps_result
        || needs_values && !has_values
    {
        let call = code.show(at..code.skip(at + 1));
        return Err(format!(
            "The driver calls `{}` itself, and `{call}` cannot follow.",
            plan.name
        )
        .into());
    }
    let value =
        |position: usize| caller.map_or_else(String::new, |caller| caller.names[position].clone());
    Ok(list_edits(
        code,
        at + 1,
        &arguments,
        &change.layout,
        value,
        "",
    ))
}

/// Drops from a list, and adds to it, what the layout says.
fn list_edits(
    code: &Code<'_>,
    open: usize,
    entries: &[Span],
    layout: &[Option<usize>],
    new_entry: impl Fn(usize) -> String,
    when_empty: &str,
) -> Vec<Edit> {
    let bytes = |entry: usize| code.bytes(entries[entry].clone());
    let (Some(&first), Some(&last)) = (
        layout.iter().flatten().next(),
        layout.iter().flatten().last(),
    ) else {
        let all: Vec<String> = (0..layout.len()).map(new_entry).collect();
        let inside = code.words[open].bytes.end..code.words[code.partner(open)].bytes.start;
        return vec![Edit::replace(
            inside,
            if all.is_empty() {
                when_empty.to_owned()
            } else {
                all.join(", ")
            },
        )];
    };
    let mut edits = Vec::new();
    let mut previous: Option<usize> = None;
    for (position, from) in layout.iter().enumerate() {
        match (from, previous) {
            (Some(_), _) => previous = *from,
            (None, Some(kept)) => edits.push(Edit::insert(
                bytes(kept).end,
                format!(", {}", new_entry(position)),
            )),
            (None, None) => edits.push(Edit::insert(
                bytes(0).start,
                format!("{}, ", new_entry(position)),
            )),
        }
    }
    for entry in (0..entries.len()).filter(|&entry| !layout.contains(&Some(entry))) {
        let line = |entry: usize| code.line(entries[entry].start);
        let opens_line = entry > first && entry < last && line(entry) > line(entry - 1);
        edits.push(Edit::delete(
            if entry < first || opens_line && layout.contains(&Some(entry + 1)) {
                bytes(entry).start..bytes(entry + 1).start
            } else {
                bytes(entry - 1).end..bytes(entry).end
            },
        ));
    }
    edits
}
