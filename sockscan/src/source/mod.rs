//! A file as tokens and an outline: the cheap first look that every file gets.

mod conditions;
mod lexemes;
mod names;
mod outline;
mod preprocess;
mod text;

pub use conditions::Build;
pub use lexemes::{Kind, Lexeme, integer, name_hash};
pub use names::{NameFilter, NameIndex};
pub use outline::{Enumerator, FunctionOutline, Outline, VariableOutline};
pub use preprocess::{Macro, Preprocessed};
pub use text::Text;

use crate::indicators::{Counter, Counts};

/// A place in the package.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: u32,
    pub offset: u32,
}

pub struct File<'a> {
    pub number: u32,
    pub text: &'a Text<'a>,
    /// What is outside directives and may be compiled.
    pub code: Vec<Lexeme>,
    pub macros: Vec<Macro>,
    pub includes: Vec<Lexeme>,
    /// The comments that speak to sockscan.
    pub remarks: Vec<Lexeme>,
    pub outline: Outline<'a>,
    pub counts: Counts,
    pub names: NameIndex,
    /// Where a comment starts that never ends.
    pub cut_off_at: Option<u32>,
}

impl<'a> File<'a> {
    pub fn read(number: u32, text: &'a Text<'a>, counter: &Counter, build: &Build) -> Self {
        let source = text.as_str();
        let read = preprocess::read(source, build);
        let names = NameIndex::of(&read.code, &read.macros);
        Self {
            counts: counter.count(source, &read, &names),
            names,
            cut_off_at: read.cut_off_at,
            number,
            text,
            outline: Outline::of(source, &read.code),
            code: read.code,
            macros: read.macros,
            includes: read.includes,
            remarks: read.remarks,
        }
    }

    pub fn spelling(&self, lexeme: &Lexeme) -> &'a str {
        lexeme.text(self.text.as_str())
    }

    /// The spelling at a position in its code, which may be past the end.
    pub fn word(&self, at: usize) -> &'a str {
        self.code.get(at).map_or("", |it| self.spelling(it))
    }

    /// It errs only towards yes.
    pub fn may_have(&self, names: &NameFilter) -> bool {
        self.names.meets(names)
    }

    /// Whether its code has this name. Every program has its own `main`.
    pub fn mentions(&self, name: &str) -> bool {
        name != "main" && self.places_of(name).next().is_some()
    }

    /// The positions of this name in its code.
    pub fn places_of(&self, name: &str) -> impl Iterator<Item = usize> {
        (self.names.places_of(name_hash(name))).filter(move |&at| self.word(at) == name)
    }

    /// The positions in its code that may have one of these names.
    pub fn places(&self, names: &NameFilter) -> impl Iterator<Item = usize> {
        let length = if self.may_have(names) {
            self.code.len()
        } else {
            0
        };
        self.names.places(names, 0..length)
    }

    /// The same for its macros: each with the position in its body.
    pub fn places_in_macros(&self, names: &NameFilter) -> impl Iterator<Item = (&Macro, usize)> {
        (self.names.in_macros(names)).map(|(number, at)| (&self.macros[number], at))
    }

    pub fn site(&self, lexeme: &Lexeme) -> Site {
        Site {
            file: self.number,
            offset: lexeme.start,
        }
    }

    pub fn is_c(&self) -> bool {
        self.text.path.ends_with(".c")
    }

    pub fn is_header(&self) -> bool {
        let suffix = self.text.path.rsplit('.').next().unwrap_or_default();
        !suffix.starts_with(['c', 'C'])
    }
}
