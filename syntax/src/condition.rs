//! Evaluates the condition of an `#if`. The answer is true, false or unknown.
//!
//! An unknown name does not spoil the whole condition: `0 && UNKNOWN` is false.

mod arithmetic;

use crate::directive::Define;
use crate::includes::Include;
use crate::{expansion, words};

/// A macro, kept as text because few are ever expanded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Macro {
    text: Box<str>,
    name_length: usize,
}

impl Macro {
    /// Reads what follows `#define`, such as `MAX(a, b) ((a) > (b) ? (a) : (b))`.
    pub fn parse(definition: &str) -> Option<Self> {
        let first = crate::lexer::tokens(definition.as_bytes()).next_code()?;
        (first.kind == crate::TokenKind::Identifier).then(|| Self {
            text: definition[first.range.start..].into(),
            name_length: first.range.len(),
        })
    }

    pub fn name(&self) -> &str {
        &self.text[..self.name_length]
    }

    /// What follows `#define`, as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn takes_arguments(&self) -> bool {
        self.text[self.name_length..].starts_with('(')
    }

    /// What it expands to, on one line.
    pub fn body(&self) -> String {
        let line = words::read(self.text.as_bytes(), 0..self.text.len());
        Define::parse(&line).map_or_else(String::new, |define| words::join(define.body))
    }
}

/// What is known of a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning<'a> {
    Defined(&'a Macro),
    /// It is a macro, but its value is not known.
    Opaque,
    Undefined,
    Unknown,
}

impl Meaning<'_> {
    /// The value of `defined(name)`.
    pub fn is_defined(self) -> Option<bool> {
        match self {
            Self::Defined(_) | Self::Opaque => Some(true),
            Self::Undefined => Some(false),
            Self::Unknown => None,
        }
    }
}

/// The macros under which a condition is evaluated.
pub trait Environment {
    fn meaning(&self, name: &str) -> Meaning<'_>;

    /// The value of `__has_include`.
    fn has_include(&self, _include: &Include) -> Option<bool> {
        None
    }
}

/// Defines this macro. Every other name is unknown.
impl Environment for Macro {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        match self.name() == name {
            true => Meaning::Defined(self),
            false => Meaning::Unknown,
        }
    }
}

/// Defines these macros. Every other name is unknown.
impl Environment for Vec<Macro> {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        let found = self.iter().rfind(|known| known.name() == name);
        found.map_or(Meaning::Unknown, Meaning::Defined)
    }
}

/// `LINUX_VERSION_CODE` and `KERNEL_VERSION`, as `linux/version.h` defines them.
pub fn version_macros(version: crate::Version) -> Vec<Macro> {
    let [major, minor, sublevel] = version.numbers();
    [
        format!("LINUX_VERSION_CODE {}", version.code()),
        format!("LINUX_VERSION_MAJOR {major}"),
        format!("LINUX_VERSION_PATCHLEVEL {minor}"),
        format!("LINUX_VERSION_SUBLEVEL {sublevel}"),
        "KERNEL_VERSION(a, b, c) (((a) << 16) + ((b) << 8) + ((c) > 255 ? 255 : (c)))".to_owned(),
    ]
    .iter()
    .filter_map(|definition| Macro::parse(definition))
    .collect()
}

/// Whether the condition holds. `None` if that depends on something unknown, or it is malformed.
pub fn evaluate(condition: &str, environment: &dyn Environment) -> Option<bool> {
    match tested_name(condition) {
        Some((name, wanted)) if !expansion::is_operator(name) => {
            let defined = environment.meaning(name).is_defined();
            defined.map(|defined| defined == wanted)
        }
        _ => value(condition, environment).map(|value| value != 0),
    }
}

/// The number that an integer expression comes to.
pub fn value(expression: &str, environment: &dyn Environment) -> Option<i64> {
    arithmetic::value(&expansion::expand(expression, environment)?)
}

/// The header that `#include MACRO` names.
pub fn computed_include(operand: &str, environment: &dyn Environment) -> Option<Include> {
    let pieces = expansion::expand(operand, environment)?;
    Include::parse(&expansion::spell(&pieces))
}

/// For `defined(NAME)` the name and true, and for `!defined(NAME)` the name and false.
pub fn tested_name(condition: &str) -> Option<(&str, bool)> {
    let positive = condition.strip_prefix('!');
    let call = positive.unwrap_or(condition).strip_prefix("defined(")?;
    let name = call.strip_suffix(')')?;
    let is_name = !name.is_empty() && name.bytes().all(crate::lexer::is_name_byte);
    is_name.then_some((name, positive.is_none()))
}
