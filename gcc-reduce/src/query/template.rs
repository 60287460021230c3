//! Fills in a template. Values come from a log, so only names, paths and numbers get in.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Direction;

/// A `${placeholder}`, or a metavariable: templates capitalise those.
static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(\w+)\}|\b[A-Z][a-z]+\b").expect("a valid pattern"));
static SIDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(before|after)\b").expect("a valid pattern"));

#[derive(Default)]
pub struct Values(Vec<(&'static str, String)>);

impl Values {
    pub fn name(&mut self, key: &'static str, name: Option<&str>) {
        let is_name = |name: &&str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        self.0
            .extend(name.filter(is_name).map(|name| (key, name.to_owned())));
    }

    pub fn path(&mut self, key: &'static str, path: &str) {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./".contains(c);
        if !path.is_empty() && path.chars().all(is_plain) {
            self.0.push((key, path.to_owned()));
        }
    }

    pub fn number(&mut self, key: &'static str, number: u32) {
        self.0.push((key, number.to_string()));
    }

    /// `None` if the template needs a value that is not known.
    pub fn fill(&self, template: &str) -> Option<String> {
        let mut complete = true;
        let filled = SLOT.replace_all(template, |slot: &Captures| match slot.get(1) {
            Some(key) => {
                let value = self.0.iter().find(|(known, _)| *known == key.as_str());
                complete &= value.is_some();
                value.map(|(_, value)| value.clone()).unwrap_or_default()
            }
            None => self.unshadowed(&slot[0]),
        });
        complete.then(|| filled.into_owned())
    }

    /// A metavariable must not capture a kernel name that is spelt like it.
    fn unshadowed(&self, metavariable: &str) -> String {
        let mut name = metavariable.to_owned();
        while self.0.iter().any(|(_, value)| *value == name) {
            name.push('_');
        }
        name
    }
}

/// Templates describe a forward port. A backport looks for the opposite change.
pub fn oriented(query: String, direction: Direction) -> String {
    if direction == Direction::Forward {
        return query;
    }
    let other_side = |side: &Captures| {
        if &side[0] == "before" {
            "after"
        } else {
            "before"
        }
    };
    let lines = query.lines().map(|line| match line.split_at_checked(1) {
        Some(("-", rest)) => format!("+{rest}\n"),
        Some(("+", rest)) => format!("-{rest}\n"),
        Some(("@", _)) => format!("{}\n", SIDE.replace_all(line, other_side)),
        Some(("/", rest)) => format!("// Reversed, for a backport:{}\n", &rest[1..]),
        _ => format!("{line}\n"),
    });
    lines.collect()
}
