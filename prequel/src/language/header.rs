//! Reads what stands between a rule's first two `@`.

use prequel_syntax::TokenKind;

use super::cursor::Cursor;
use super::error::{Parsed, fault, unsupported};
use super::{Condition, Query};

pub(super) struct Header {
    pub name: Option<String>,
    pub condition: Condition,
    /// `exists` or `forall`.
    pub quantifier: Option<String>,
}

impl Header {
    pub fn read(mut cursor: Cursor, query: &Query) -> Parsed<Self> {
        let mut header = Self {
            name: read_name(&mut cursor, query)?,
            condition: Condition::ALWAYS,
            quantifier: None,
        };
        if cursor.eat("depends") {
            cursor.expect("on")?;
            header.condition = Condition::read(&mut cursor, query, 0)?;
        }
        while !cursor.is_done() {
            let offset = cursor.offset();
            match cursor.peek(0) {
                // These tell Coccinelle's parser what kind of pattern follows.
                "expression" | "identifier" | "type" => {}
                word @ ("exists" | "forall") => header.quantifier = Some(word.to_owned()),
                "extends" => {
                    return unsupported(
                        offset,
                        "`extends`",
                        "inherit with `identifier rule.name;`",
                    );
                }
                "using" | "disable" => {
                    let advice = "write each form out in `\\( a \\| b \\)`";
                    return unsupported(offset, "isomorphisms", advice);
                }
                _ => return cursor.expected("`depends on` or the closing `@`"),
            }
            cursor.take();
        }
        Ok(header)
    }
}

fn read_name(cursor: &mut Cursor, query: &Query) -> Parsed<Option<String>> {
    let is_option = matches!(
        cursor.peek(0),
        "depends"
            | "expression"
            | "identifier"
            | "type"
            | "exists"
            | "forall"
            | "extends"
            | "using"
            | "disable"
    );
    if is_option || !cursor.is(0, TokenKind::Identifier) {
        return Ok(None);
    }
    let (offset, name) = (cursor.offset(), cursor.take());
    if matches!(name, "before" | "after") {
        let message =
            format!("`{name}` cannot name a rule; to match that side, write `depends on {name}`");
        return fault(offset, message);
    }
    if query.rule_named(name).is_some() {
        return fault(
            offset,
            format!("there is already a rule `{name}`; rename one"),
        );
    }
    Ok(Some(name.to_owned()))
}

pub(super) fn earlier_rule(query: &Query, name: &str, offset: usize) -> Parsed<usize> {
    match query.rule_named(name) {
        Some(rule) => Ok(rule),
        None if name == "virtual" => {
            unsupported(offset, "virtual metavariables", "write the name out")
        }
        None => fault(
            offset,
            format!("there is no rule `{name}` above this one; a rule can only use earlier rules"),
        ),
    }
}
