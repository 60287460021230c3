//! The changes that a new signature needs in a callback's body.

use super::Definition;
use super::change::Returning;
use crate::code::{Code, Span};
use crate::edit::{self, Edit};
use crate::model::Refusal;

impl Definition<'_> {
    fn body(&self) -> Span {
        self.function.body.clone().unwrap_or_default()
    }

    /// One level of the body's indentation.
    fn indentation(&self) -> String {
        let own = edit::indentation(
            self.code.src,
            self.code.words[self.body().start].bytes.start,
        );
        if own.is_empty() { "\t".to_owned() } else { own }
    }
}

/// Whether the body uses a parameter, other than by passing it to a sibling that loses it too.
pub fn uses_parameter(found: &Definition<'_>, position: usize, siblings: &[String]) -> bool {
    let code = found.code;
    let name = found.signature.parameters[position]
        .name
        .as_deref()
        .unwrap_or_default();
    let is_passed_on = |at: usize| {
        code.callee_of_argument(&(at..at + 1))
            .is_some_and(|callee| {
                siblings.iter().any(|sibling| sibling == code.text(callee))
                    && code
                        .arguments(callee)
                        .is_some_and(|all| all.get(position) == Some(&(at..at + 1)))
            })
    };
    !code.uses(name, found.body()).all(is_passed_on)
}

/// Puts declarations at the top of the body, and a guard after the body's own declarations.
pub fn opening(
    found: &Definition<'_>,
    locals: &[String],
    guard: Option<&(String, String)>,
) -> Vec<Edit> {
    let code = found.code;
    let (indent, newline) = (found.indentation(), edit::line_ending(code.src));
    let line_after = |at: usize| edit::line_end(code.src, code.words[at].bytes.end);
    let brace = found.body().start - 1;
    let last_declaration = code
        .leading_declarations(&found.body())
        .pop()
        .map(|span| span.end);
    let mut edits = Vec::new();
    for local in locals {
        edits.push(Edit::insert(
            line_after(brace),
            format!("{indent}{local}{newline}"),
        ));
    }
    let blank_before = last_declaration.is_some() || !locals.is_empty();
    if let Some((condition, statement)) = guard {
        let before = if blank_before { newline } else { "" };
        let text = format!(
            "{before}{indent}if ({condition}){newline}{indent}{indent}{statement};{newline}"
        );
        edits.push(Edit::insert(
            line_after(last_declaration.unwrap_or(brace)),
            text,
        ));
    }
    if !edits.is_empty() && last_declaration.is_none() {
        edits.push(Edit::insert(line_after(brace), newline));
    }
    edits
}

/// Each `return` of a body, without its `;`.
pub fn return_statements(code: &Code<'_>, body: &Span) -> Vec<Span> {
    let starts = body.clone().filter(|&at| code.text(at) == "return");
    starts.map(|at| at..code.expression_end(at)).collect()
}

pub fn returns_success(code: &Code<'_>, statement: &Span) -> bool {
    code.texts(statement.clone())
        .filter(|word| !matches!(*word, "(" | ")"))
        .eq(["return", "0"])
}

pub fn returns(found: &Definition<'_>, result: Returning) -> Result<Vec<Edit>, Refusal> {
    let statements = return_statements(found.code, &found.body());
    match result {
        Returning::Kept | Returning::Converted => Ok(Vec::new()),
        Returning::Dropped => statements
            .iter()
            .map(|statement| drop_status(found, statement))
            .collect(),
        Returning::Added => Ok(add_status(found, &statements)),
        Returning::Moved(position) => return_the_output(found, position, &statements),
    }
}

fn drop_status(found: &Definition<'_>, statement: &Span) -> Result<Edit, Refusal> {
    let code = found.code;
    if !returns_success(code, statement) {
        return Err(format!(
            "`{}` has `{}`, and the target's callback returns nothing, so an error would be lost.",
            code.text(found.function.name),
            code.show(statement.clone())
        )
        .into());
    }
    let is_last = statement.end + 1 == found.body().end;
    if is_last && code.text_before(statement.start) != ":" && !code.is_controlled(statement.start) {
        return Ok(edit::delete_clause(code, statement));
    }
    Ok(Edit::replace(code.bytes(statement.clone()), "return"))
}

fn add_status(found: &Definition<'_>, statements: &[Span]) -> Vec<Edit> {
    let code = found.code;
    let bare = statements.iter().filter(|statement| statement.len() == 1);
    let mut edits: Vec<Edit> = bare
        .map(|statement| Edit::replace(code.bytes(statement.clone()), "return 0"))
        .collect();
    let end = found.body().end;
    if statements
        .last()
        .is_none_or(|last| last.end + 1 != end || code.is_controlled(last.start))
    {
        let (indent, newline) = (found.indentation(), edit::line_ending(code.src));
        let offset = code.words[end - 1].bytes.end;
        let offset = edit::line_end(code.src, offset).min(code.words[end].bytes.start);
        edits.push(Edit::insert(
            offset,
            format!("{newline}{indent}return 0;{newline}"),
        ));
    }
    edits
}

/// Turns each `*out = value; return 0;` into `return value;`.
fn return_the_output(
    found: &Definition<'_>,
    position: usize,
    statements: &[Span],
) -> Result<Vec<Edit>, Refusal> {
    let code = found.code;
    let name = found.signature.parameters[position]
        .name
        .as_deref()
        .unwrap_or_default();
    let uses: Vec<usize> = code.uses(name, found.body()).collect();
    let merge = |(&at, statement): (&usize, &Span)| {
        let store = at - 1..code.expression_end(at);
        let is_simple = code.text(store.start) == "*"
            && code.text(at + 1) == "="
            && code.is_clause(&store)
            && !code.is_controlled(store.start)
            && store.end + 1 == statement.start
            && returns_success(code, statement);
        is_simple.then(|| {
            [
                Edit::replace(code.bytes(store.start..at + 2), "return"),
                edit::delete_clause(code, statement),
            ]
        })
    };
    let edits: Option<Vec<_>> = uses.iter().zip(statements).map(merge).collect();
    let refusal = || {
        let function = code.text(found.function.name);
        format!("`{function}` does more than set `*{name}` and return 0, and the target has it return the value.").into()
    };
    edits
        .filter(|_| uses.len() == statements.len())
        .map(|edits| edits.concat())
        .ok_or_else(refusal)
}
