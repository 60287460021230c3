//! A file as tokens and an outline: the cheap first look that every file gets.

mod conditions;
mod lexemes;
mod outline;
mod preprocess;
mod text;

pub use conditions::Build;
pub use lexemes::{Kind, Lexeme, NameFilter, NameSummary, integer, name_hash};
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
    pub names: NameSummary,
    /// Where a comment starts that never ends.
    pub cut_off_at: Option<u32>,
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
        let bodies = read.macros.iter().flat_map(|it| &it.body);
        Self {
            names: NameSummary::of(read.code.len(), read.code.iter().chain(bodies)),
            cut_off_at: read.cut_off_at,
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
        let hash = name_hash(name);
        name != "main"
            && self.names.may_hold(hash)
            && (self.code.iter()).any(|it| it.hash() == hash && self.spelling(it) == name)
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
