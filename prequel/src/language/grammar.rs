//! Finds sequences that no C code has, so that a slip is an error rather than an empty result.
//!
//! Macros let kernel code put nearly any name next to any other, so only the certain faults are
//! refused: an operator without its operand, and two values with nothing between them.

use prequel_syntax::{TokenKind, is_keyword};

use super::brackets::Node;
use super::error::{Parsed, fault};
use super::lexer::Kind;
use super::{Query, VariableKind};

fn operator<'a>(node: &Node<'a>) -> Option<&'a str> {
    let text = node.first.text.as_str();
    let is_operator = node.kind() == Kind::C(TokenKind::Punct)
        && !matches!(text, "(" | "[" | "{" | "," | ";" | ":");
    is_operator.then_some(text)
}

/// Whether the node can only go on with an expression that has already begun.
pub(super) fn continues_expression(node: &Node) -> bool {
    let is_infix = operator(node)
        .is_some_and(|text| !matches!(text, "*" | "&" | "-" | "+" | "!" | "~" | "++" | "--" | "#"));
    is_infix || node.is(";") || node.is(",")
}

pub(super) fn ends_operand(node: &Node) -> bool {
    match node.kind() {
        Kind::C(TokenKind::Punct) => ["(", "[", "++", "--"].iter().any(|text| node.is(text)),
        Kind::C(TokenKind::Identifier) => !is_keyword(node.first.text.as_bytes()),
        _ => true,
    }
}

fn is_value(node: &Node, query: &Query) -> bool {
    match node.kind() {
        Kind::Variable(id) => query.variables[id].kind == VariableKind::Expression,
        kind => matches!(kind, Kind::C(TokenKind::Number | TokenKind::Char)),
    }
}

pub(super) fn check(nodes: &[Node], query: &Query, are_statements: bool) -> Parsed<()> {
    if nodes
        .iter()
        .any(|node| node.kind() == Kind::C(TokenKind::DirectiveStart))
    {
        return Ok(());
    }
    for (at, node) in nodes.iter().enumerate() {
        let (previous, next) = (nodes[..at].last(), nodes.get(at + 1));
        let (offset, text) = (node.first.offset, &node.first.text);
        let starts_construct = previous.is_none_or(|previous| previous.is(";"));
        if operator(node).is_some() {
            if are_statements
                && starts_construct
                && matches!(text.as_str(), "-" | "+")
                && next.is_some_and(|next| next.first.offset > offset + 1)
            {
                return fault(
                    offset,
                    format!(
                        "a `{text}` mark must be the first character of its line; remove the blanks before it"
                    ),
                );
            }
            if starts_construct && continues_expression(node) && !node.is(".") {
                return fault(
                    offset,
                    format!(
                        "`{text}` has nothing on its left; add an expression or a metavariable"
                    ),
                );
            }
            let may_end = matches!(text.as_str(), "*" | "++" | "--");
            if !may_end && next.is_none_or(continues_expression) {
                return fault(
                    offset,
                    format!("`{text}` has nothing on its right; add an expression or `...`"),
                );
            }
        }
        if let Some(next) = next.filter(|next| is_value(node, query) && is_value(next, query)) {
            return fault(
                next.first.offset,
                format!(
                    "expected an operator or a comma between `{text}` and `{}`",
                    next.first.text
                ),
            );
        }
    }
    Ok(())
}

/// Refuses two commas in a row. They are checked before the pattern is split into its sides.
pub(super) fn check_commas(lexemes: &[super::lexer::Lexeme]) -> Parsed<()> {
    let mut pairs = lexemes.windows(2);
    match pairs.find(|pair| pair[0].is(",") && pair[1].is(",") && pair[0].mark == pair[1].mark) {
        Some(pair) => fault(
            pair[1].offset,
            "expected an entry or `...` between these commas",
        ),
        None => Ok(()),
    }
}

/// Refuses a pattern that goes on after a function or a `#define`, where an item ends.
pub(super) fn check_one_item(nodes: &[Node]) -> Parsed<()> {
    let is_definition = |head: &[Node]| {
        matches!(head, [.., result, name, list, body]
        if body.is("{") && list.is("(") && ends_operand(name) && !name.is("(") && (result.is("*") || result.kind() == Kind::C(TokenKind::Identifier)) && !result.is("else"))
    };
    let is_define =
        |head: &[Node]| nodes[0].is("#define") && head.last().is_some_and(|last| last.is(""));
    match (1..nodes.len()).find(|&end| is_definition(&nodes[..end]) || is_define(&nodes[..end])) {
        Some(end) => super::error::unsupported(
            nodes[end].first.offset,
            "a pattern that spans several top-level items",
            "give each its own rule, and join them with `depends on`",
        ),
        None => Ok(()),
    }
}
