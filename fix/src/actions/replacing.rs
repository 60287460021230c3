//! Puts new code in the place of an expression, a statement or an initialiser, or deletes one.

use prequel_syntax::{Field, Node, NodeKind};

use super::Made;
use crate::code::edit::{self, Edit};
use crate::code::function::Function;
use crate::code::respell::respell;
use crate::code::source::Source;
use crate::code::{tokens, uses};
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Pattern, Values, clause, fill, needs_parentheses};

/// The edits that put a template, with these values in its holes, in the place of a term.
pub(super) fn replacement(
    source: &Source,
    node: Node<'_>,
    term: &Term,
    template: &str,
    values: &Values,
) -> Made<Vec<Edit>> {
    let template = template.trim();
    if template.is_empty() {
        return Ok(vec![deletion(source, node)?]);
    }
    let bare = template.trim_end_matches([';', ',']);
    if tokens::of(bare.as_bytes()).iter().any(|word| word.is(";")) && !bare.starts_with("({") {
        let statement =
            clause::statement_of(node).ok_or("several statements cannot stand there")?;
        let code = filled(&laid_out(source, statement, template), values)?;
        return Ok(respell(source, statement.range(), code));
    }
    let bare = &filled(bare, values)?;
    let new = Pattern::parse(&tokens::string(bare)).ok().map(|it| it.term);
    let is_place = |new: &Term| {
        matches!(
            new.shape,
            Shape::Member | Shape::Other | Shape::Prefix | Shape::Word
        )
    };
    if term.shape == Shape::Member && uses::is_written(node) && !new.as_ref().is_some_and(is_place)
    {
        return Err("the member is written to, and its replacement cannot be".into());
    }
    let neighbours = |at: usize| {
        let mut leaves = node.tree().root().leaves();
        match at == term.range.start {
            true => leaves.rfind(|leaf| leaf.range().end <= at),
            false => leaves.find(|leaf| leaf.range().start >= at),
        }
        .map_or(&b""[..], Node::text)
    };
    let is_alone = clause::around(node) == node && Function::around(node).is_some();
    let binds_wrongly = |new: &Term| {
        let is_new_shape = new.shape != term.shape || new.operator() != term.operator();
        is_new_shape
            && !is_alone
            && !is_enclosed(bare)
            && needs_parentheses(
                new,
                neighbours(term.range.start),
                neighbours(term.range.end),
            )
    };
    let code = match new.as_ref().is_some_and(binds_wrongly) {
        true => [b"(", &bare[..], b")"].concat(),
        false => bare.to_owned(),
    };
    // The stars of `*p = value` in a declaration are part of the type.
    let start = match node.kind() {
        NodeKind::InitDeclarator => term.kids.first().unwrap_or(term).range.start,
        _ => term.range.start,
    };
    Ok(respell(source, start..term.range.end, code))
}

pub(super) fn filled(template: &str, values: &Values) -> Made<Vec<u8>> {
    Ok(fill(template, |hole| values.get(hole).cloned()).ok_or("a hole has no value")?)
}

fn is_enclosed(code: &[u8]) -> bool {
    let words = tokens::of(code);
    code.starts_with(b"(") && prequel_syntax::words::group_end(&words, 0) == words.len()
}

/// A template's statements, one a line, for the place of one. Braces keep them under an `if`.
pub(super) fn laid_out(source: &Source, statement: Node<'_>, template: &str) -> String {
    let is_in_macro = clause::is_in_macro(statement);
    let separator = match is_in_macro {
        true => " ".to_owned(),
        false => format!(
            "\n{}",
            edit::indentation(source.live(), statement.range().start)
        ),
    };
    let mut lines = template.to_owned();
    for end in tokens::of(template.as_bytes())
        .iter()
        .filter(|it| it.is(";"))
    {
        if template[end.end()..].starts_with(' ') {
            lines.replace_range(end.end()..=end.end(), "\n");
        }
    }
    let lines = lines.replace('\n', &separator);
    match clause::is_controlled(statement) || is_in_macro {
        true => format!("{{{separator}{lines}{separator}}}"),
        false => lines,
    }
}

/// Deletes an initialiser or a statement, and an `if` that is left with nothing to do.
pub(super) fn deletion(source: &Source, node: Node<'_>) -> Made<Edit> {
    if matches!(
        node.kind(),
        NodeKind::InitializerPair | NodeKind::InitializerList
    ) {
        let is_comma = |other: &Node<'_>| other.is(",");
        let mut range = node.range();
        let earlier = node
            .parent()
            .into_iter()
            .flat_map(Node::children)
            .take_while(|other| *other != node)
            .last();
        match (
            node.next_sibling().filter(is_comma),
            earlier.filter(is_comma),
        ) {
            (Some(comma), _) => range.end = comma.range().end,
            (None, Some(comma)) if comma.line() == node.line() => range.start = comma.range().start,
            _ => {}
        }
        return Ok(edit::delete_lines(source.text(), range));
    }
    let mut statement = clause::statement_of(node).ok_or("its value is used")?;
    while clause::is_controlled(statement) {
        let is_idle = |outer: &Node<'_>| {
            outer.kind() == NodeKind::IfStatement
                && outer.field(Field::Alternative).is_none()
                && outer
                    .field(Field::Condition)
                    .is_some_and(|test| !tokens::has_effects(test.text()))
        };
        match statement.parent().filter(is_idle) {
            Some(outer) => statement = outer,
            None => return Ok(Edit::replace(statement.range(), "{ }")),
        }
    }
    match statement
        .parent()
        .is_some_and(|outer| outer.kind() == NodeKind::LabeledStatement)
    {
        true => Ok(Edit::replace(statement.range(), ";")),
        false if source.hides(statement.range()) => Err("an #if lies inside the statement".into()),
        false => Ok(edit::delete_lines(source.text(), statement.range())),
    }
}
