//! From an issue to the PQL query that finds examples of its fix.

mod template;

use serde::{Deserialize, Serialize};

use crate::{Arity, Issue, Kind};
use template::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Forward,
    /// The target is older than the kernel that the driver was written for.
    Backward,
}

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../templates/", $name, ".pql"))
    };
}

/// `None` where history cannot help, or where the log's name for the issue is no C name.
pub fn generate(issue: &Issue, direction: Direction) -> Option<String> {
    let symbol = issue.symbol.as_deref()?;
    let details = &issue.details;
    let mut values = Values::default();
    values.name("symbol", Some(symbol));
    values.name("container", issue.container.as_deref());
    values.name("macro", details.through_macro.as_deref());
    values.name("tag", details.tag.as_deref().or(Some("struct")));
    values.path("header", symbol);
    values.name("function", callback_taker(issue));
    if let Some(position) = details.argument {
        values.number("position", position);
        values.number("leading", position.saturating_sub(1));
    }
    let query = templates_for(issue)
        .iter()
        .find_map(|text| values.fill(text))?;
    Some(template::oriented(query, direction))
}

/// The query for a missing include, once the target's headers have shown which one it is.
pub fn for_include(header: &str, direction: Direction) -> Option<String> {
    let mut values = Values::default();
    values.path("header", header);
    let query = values.fill(template!("missing-include"))?;
    Some(template::oriented(query, direction))
}

/// The function or macro to which the driver hands a callback of the wrong type.
fn callback_taker(issue: &Issue) -> Option<&str> {
    let expected = issue.details.expected_type.as_deref().unwrap_or_default();
    match issue.kind {
        Kind::ArgType if expected.contains("(*)") => issue.symbol.as_deref(),
        Kind::CallbackType => issue.details.through_macro.as_deref(),
        _ => None,
    }
}

/// Most exact first. The first for which every value is known is used.
fn templates_for(issue: &Issue) -> &'static [&'static str] {
    const ANY_MEMBER: &str = template!("member-of-any-struct");
    let details = &issue.details;
    match issue.kind {
        Kind::UnknownFunction => &[
            template!("unknown-function-in-macro"),
            template!("unknown-function"),
        ],
        Kind::UnknownType if details.tag.is_none() => &[template!("unknown-typedef")],
        Kind::UnknownType | Kind::IncompleteType => &[template!("unknown-tag")],
        Kind::UnknownField | Kind::UnknownMember => &[template!("unknown-member"), ANY_MEMBER],
        Kind::ReadOnlyMember => &[template!("read-only-member"), ANY_MEMBER],
        Kind::CallbackType => &[
            template!("callback-argument"),
            template!("callback-type"),
            ANY_MEMBER,
        ],
        Kind::FieldType => &[template!("field-type"), ANY_MEMBER],
        Kind::ArgCount | Kind::MacroArgs => match details.arity {
            Some(Arity::TooMany) => &[template!("too-many-arguments")],
            Some(Arity::TooFew) => &[template!("too-few-arguments")],
            None => &[template!("any-argument")],
        },
        Kind::ArgType => &[
            template!("callback-argument"),
            template!("argument-type"),
            template!("any-argument"),
        ],
        Kind::ReturnType if details.expected_type.as_deref() == Some("void") => {
            &[template!("result-now-void")]
        }
        Kind::ReturnType => &[template!("return-type")],
        Kind::MissingHeader => &[template!("missing-header")],
        Kind::Redefinition => &[template!("redefinition")],
        Kind::ModpostNamespace if details.reserved_for().is_none() => {
            &[template!("import-namespace")]
        }
        Kind::Other if issue.container.is_some() => &[template!("unknown-member")],
        Kind::UnknownIdentifier
        | Kind::MissingInclude
        | Kind::ModpostUndefined
        | Kind::ModpostNamespace
        | Kind::ModpostGplOnly
        | Kind::Other => &[template!("unknown-identifier")],
        Kind::BuildSetup => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(kind: Kind, symbol: &str, direction: Direction) -> Option<String> {
        generate(&Issue::new(kind, symbol, String::new()), direction)
    }

    #[test]
    fn a_backport_swaps_marks_and_sides_but_no_name() {
        let text = query(Kind::UnknownFunction, "after", Direction::Backward).unwrap();
        assert!(
            text.contains("@kept depends on before@\n@@\nafter(...)"),
            "{text}"
        );
        assert!(text.contains("\n+ after\n"), "{text}");
    }

    #[test]
    fn text_from_a_log_cannot_become_part_of_the_query() {
        for symbol in ["a\n@script:python@", "a(...)", "", "1a"] {
            assert_eq!(
                query(Kind::UnknownFunction, symbol, Direction::Forward),
                None
            );
        }
        assert_eq!(
            query(Kind::MissingHeader, "a.h>\n-x", Direction::Forward),
            None
        );
    }

    #[test]
    fn a_metavariable_makes_way_for_a_name_spelt_like_it() {
        let text = query(Kind::ArgCount, "Argument", Direction::Forward).unwrap();
        assert!(text.contains("expression Argument_;"), "{text}");
    }
}
