//! The query language: from text to rules, their metavariables and their patterns.

mod brackets;
mod condition;
mod cursor;
mod error;
mod grammar;
mod header;
mod lexer;
mod marks;
mod metavariables;
mod need;
mod pattern;
mod rule;
mod sections;
mod structure;
mod summary;
mod variable;
mod variants;

pub use condition::Condition;
pub use error::QueryError;
pub use need::Need;
pub use pattern::{Body, Element, Entry, Form, Group, Path, Pattern, Tag, Telling};
pub use rule::{Rule, Sides, Variant};
pub use summary::RuleSummary;
pub use variable::{BaseType, Constraint, Length, Operand, TypePattern, Variable, VariableKind};

use prequel_syntax::is_keyword;
use prequel_syntax::lexer::is_name_byte;
use serde::Serialize;

/// The most bytes that a query may have.
pub const MAX_QUERY_BYTES: usize = 256 << 10;
const MAX_RULES: usize = 200;

/// The file before a commit, or after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn other(self) -> Self {
        match self {
            Self::Before => Self::After,
            Self::After => Self::Before,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }
}

/// A parsed query.
#[derive(Debug, Default)]
pub struct Query {
    pub(crate) rules: Vec<Rule>,
    /// The metavariables of all rules. An inherited one stands once.
    pub(crate) variables: Vec<Variable>,
    /// Counted as they are read, against their limits.
    tokens: usize,
    regexes: usize,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        if text.contains('\r') && !text.contains('\n') {
            return Self::parse(&text.replace('\r', "\n"));
        }
        let source = sections::Source::new(text)?;
        Self::read(&source).map_err(|fault| fault.locate(text))
    }

    fn read(source: &sections::Source) -> error::Parsed<Self> {
        let mut query = Self::default();
        for section in source.sections()? {
            if query.rules.len() == MAX_RULES {
                return error::fault(
                    section.header.start,
                    format!("a query may have at most {MAX_RULES} rules; split it"),
                );
            }
            let rule = Rule::read(source, &section, &mut query)?;
            for &needed in &rule.needs_rules {
                query.rules[needed].gives_results = false;
            }
            query.rules.push(rule);
        }
        Ok(query)
    }

    /// Whether a rule follows paths between statements, which only Coccinelle does exactly.
    pub fn needs_control_flow(&self) -> bool {
        self.rules.iter().any(Rule::needs_control_flow)
    }

    fn rule_named(&self, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.name == name)
    }
}

/// Whether `text` is one identifier, and no keyword.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(is_name_byte)
        && !is_keyword(text.as_bytes())
}
