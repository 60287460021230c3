//! Builds the text of one rule in SmPL, Coccinelle's language.

use std::fmt;

#[derive(Default)]
pub struct Smpl {
    /// Each kind of metavariable with its names, in order of first use.
    declarations: Vec<(String, Vec<String>)>,
    body: Vec<String>,
}

impl Smpl {
    pub fn declare(&mut self, kind: &str, name: &str) {
        match self
            .declarations
            .iter_mut()
            .find(|(known, _)| known == kind)
        {
            Some((_, names)) if names.iter().any(|known| known == name) => {}
            Some((_, names)) => names.push(name.to_owned()),
            None => self
                .declarations
                .push((kind.to_owned(), vec![name.to_owned()])),
        }
    }

    pub fn keep(&mut self, line: &str) {
        self.body.push(format!("  {line}"));
    }

    pub fn remove(&mut self, line: &str) {
        self.body.push(format!("- {line}"));
    }

    pub fn add(&mut self, line: &str) {
        self.body.push(format!("+ {line}"));
    }
}

impl fmt::Display for Smpl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "@@")?;
        for (kind, names) in &self.declarations {
            let space = if kind.ends_with('*') { "" } else { " " };
            writeln!(formatter, "{kind}{space}{};", names.join(", "))?;
        }
        writeln!(formatter, "@@")?;
        self.body
            .iter()
            .try_for_each(|line| writeln!(formatter, "{line}"))
    }
}
