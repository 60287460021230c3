//! A file as tokens and an outline: the cheap first look that every file gets.

mod conditions;
mod lexemes;
mod outline;
mod preprocess;
mod text;

pub use conditions::Build;
pub use lexemes::{Kind, Lexeme, NameFilter, integer};
pub use outline::{Enumerator, FunctionOutline, Outline, VariableOutline};
pub use preprocess::Macro;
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
}

impl<'a> File<'a> {
    pub fn read(number: u32, text: &'a Text<'a>, counter: &Counter, build: &Build) -> Self {
        let source = text.as_str();
        let read = preprocess::read(source, build);
        let mut counts = Counts::default();
        let bodies = read.macros.iter().map(|it| &it.body);
        for code in [&read.code, &read.other_builds].into_iter().chain(bodies) {
            counter.count(source, code, &mut counts);
        }
        Self {
            number,
            text,
            outline: Outline::of(source, &read.code),
            code: read.code,
            macros: read.macros,
            includes: read.includes,
            remarks: read.remarks,
            counts,
        }
    }

    pub fn spelling(&self, lexeme: &Lexeme) -> &'a str {
        lexeme.text(self.text.as_str())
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
