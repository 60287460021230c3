//! Writes the declarations of a translated rule.
//!
//! Types are left out. spatch gets no headers, so it would drop every expression whose type it
//! cannot see; its matches are checked against the revision's headers afterwards.

use std::collections::BTreeSet;

use prequel_syntax::{Macros, looks_like_typedef};

use super::variable_name;
use crate::change::Wanted;
use crate::language::{Constraint, Element, Length, Operand, Variable, VariableKind, is_name};

/// Stands for an inherited metavariable that has no value.
pub(super) const NO_SUCH_NAME: &str = "prequel_no_such_name";

pub(super) fn declarations(
    wanted: Wanted<'_>,
    variables: &BTreeSet<usize>,
    names: &BTreeSet<(&'static str, String)>,
) -> String {
    let variables = variables.iter().map(|&id| declaration(wanted, id));
    let names = names
        .iter()
        .map(|(keyword, name)| format!("{keyword} {name};\n"));
    names.chain(variables).collect()
}

fn declaration(wanted: Wanted<'_>, id: usize) -> String {
    let variable = &wanted.query.variables[id];
    let kind = match variable.kind {
        VariableKind::Count => "constant",
        kind => kind.name(),
    };
    let length = match variable.kind.length() {
        Some(Length::Exactly(count)) => format!("[{count}]"),
        _ => String::new(),
    };
    let constraint = match variable.kind {
        VariableKind::Identifier if variable.rule < wanted.rule => {
            let value = wanted
                .inherited
                .get(id)
                .map_or(NO_SUCH_NAME, |value| &value.key);
            format!(" = {{{value}}}")
        }
        VariableKind::Identifier => name_constraint(variable).unwrap_or_default(),
        _ => String::new(),
    };
    format!("{kind}{length} {}{constraint};\n", variable_name(id))
}

/// All constraints are checked afterwards. spatch must know them where they decide which
/// alternative is taken, or what a `when` excludes.
fn name_constraint(variable: &Variable) -> Option<String> {
    Some(match variable.constraints.first()? {
        Constraint::Regex { regex, .. } if regex.as_str().contains(['"', '\\']) => return None,
        Constraint::Regex { regex, wanted } => {
            format!(" {} \"{regex}\"", if *wanted { "=~" } else { "!~" })
        }
        Constraint::Among { operands, wanted } => {
            let names = operands.iter().map(|operand| match operand {
                Operand::Code(name) => Some(name.as_str()),
                Operand::Variable(_) => None,
            });
            let names = names.collect::<Option<Vec<_>>>()?.join(", ");
            format!(" {} {{{names}}}", if *wanted { "=" } else { "!=" })
        }
    })
}

/// The keyword with which SmPL must be told of a name. PQL needs no such declarations.
pub(super) fn keyword_for(
    wanted: Wanted<'_>,
    name: &str,
    previous: Option<&Element>,
    rest: &[Element],
) -> Option<&'static str> {
    let selects = |previous: &Element| {
        ["struct", "union", "enum", ".", "->"]
            .iter()
            .any(|word| previous.is(word))
    };
    if !is_name(name) || previous.is_some_and(selects) {
        return None;
    }
    let declared = &wanted.query.rules[wanted.rule].plain_names;
    let is_declared = |prefix: &str| {
        declared
            .iter()
            .any(|(own, keyword)| own == name && keyword.starts_with(prefix))
    };
    let is_declared_name = |element: &Element| match element {
        Element::Token(text, _) => is_name(text),
        Element::Variable(id, _) => wanted.query.variables[*id].kind == VariableKind::Identifier,
        _ => false,
    };
    let is_type = match rest {
        _ if is_declared("declarer") => return Some("declarer name"),
        [Element::Group(call), body, ..] if call.bracket == b'(' => {
            let is_loop = is_declared("iterator") || Macros::builtin().is_iterator(name.as_bytes());
            return (is_loop && !body.is(";")).then_some("iterator name");
        }
        _ if is_declared("typedef") => true,
        [next, ..] if is_declared_name(next) || rest.iter().all(|star| star.is("*")) => true,
        _ => looks_like_typedef(name.as_bytes()) && !is_declared("symbol"),
    };
    is_type.then_some("typedef")
}
