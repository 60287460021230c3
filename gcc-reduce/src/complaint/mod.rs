//! What a message complains of, whichever compiler said it and in whichever language.

mod english;
mod notes;
mod phrase;
mod translated;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};

pub use notes::{Remark, remark};
pub use phrase::Phrase;

use crate::log::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    ImplicitFunction,
    Undeclared,
    UnknownType,
    /// A declaration with no type, which is how an unknown macro reads at the top level.
    ImplicitInt,
    Incomplete,
    /// No such member, in an access or (as newer gcc has it) in an initialiser.
    NoMember,
    NoField,
    ReadOnly,
    TooManyArguments,
    TooFewArguments,
    TooManyMacroArguments,
    TooFewMacroArguments,
    /// Too many or too few.
    MacroArguments,
    ArgumentType,
    /// The wrong type in an initialisation, an assignment or a `return`.
    Mismatch,
    /// A pointer lacks the annotation of its address space.
    Annotation,
    VoidValue,
    MissingHeader,
    ErrorDirective,
    Redefinition,
    /// Code that another edition of C would accept.
    Dialect,
    Syntax,
    /// An initialiser of the wrong shape.
    Initializer,
    /// An operator applied to a type that it does not suit.
    Misuse,
    Unused,
    Deprecated,
    UndefinedExport,
    /// The kernel would not link a symbol that it has, for a reason that it gave just before.
    RefusedSymbol,
    Namespace,
    GplOnly,
    Setup,
    /// A warning about the set-up, which matters when nothing else is wrong.
    Hint,
    NoSymvers,
    /// The running kernel warned or crashed.
    Fault,
    #[default]
    Unknown,
}

impl Sort {
    /// The sort with this name in the data files.
    pub fn named(name: &str) -> Self {
        let name: StrDeserializer<'_, Error> = name.into_deserializer();
        Self::deserialize(name).expect("the data files name only known sorts")
    }

    /// Whether a warning of this sort never shows a changed interface by itself.
    pub fn is_minor(self) -> bool {
        matches!(
            self,
            Self::Unused | Self::Initializer | Self::Hint | Self::Unknown
        )
    }
}

#[derive(Clone, Debug, Default)]
pub struct Complaint {
    pub sort: Sort,
    pub name: Option<String>,
    /// A struct, union or enum, as the message spells it.
    pub tag: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// Whether `expected` or `actual` is a function, or a pointer to one.
    pub of_function: bool,
    pub position: Option<u32>,
    pub given: Option<u32>,
    pub wanted: Option<u32>,
    /// `given` and `wanted`, in an unknown order.
    pub counts: Option<(u32, u32)>,
    pub namespace: Option<String>,
    pub advice: Option<String>,
}

impl Complaint {
    /// The driver's tag and the kernel's, if the two types differ in that alone.
    pub fn swapped_tag(&self) -> Option<(&str, &str)> {
        // Clang does not make a pointer of a function, and a parameter may add `const`.
        let is_significant =
            |word: &&str| !word.is_empty() && (self.sort != Sort::ArgumentType || *word != "const");
        let [actual, expected] =
            [self.actual.as_deref()?, self.expected.as_deref()?].map(|spelling| {
                let parts = spelling.split("(*)").flat_map(|part| part.split(' '));
                parts.filter(is_significant).collect::<Vec<_>>()
            });
        let mut differences = (0..actual.len()).filter(|at| actual.get(*at) != expected.get(*at));
        let at = differences
            .next()
            .filter(|_| actual.len() == expected.len())?;
        let swap = (actual[at], expected[at]);
        let is_tag = actual[..at]
            .last()
            .is_some_and(|keyword| keyword.ends_with("struct"));
        let is_only_swap = differences.all(|other| (actual[other], expected[other]) == swap);
        (is_tag && is_only_swap && is_identifier(swap.1)).then_some(swap)
    }
}

pub fn understand(diagnostic: &Diagnostic) -> Complaint {
    let phrase = Phrase::new(&diagnostic.text);
    let mut complaint = missing_header(diagnostic)
        .or_else(|| english::understand(&phrase))
        .or_else(|| translated::understand(&phrase, diagnostic))
        .unwrap_or_default();
    complaint.of_function = phrase.hides_function;
    notes::complete(&mut complaint, &diagnostic.notes);
    let mut types = complaint.expected.iter().chain(&complaint.actual);
    complaint.of_function |=
        types.any(|spelling| spelling.contains("(*)(") || spelling.contains("(*const)("));
    complaint
}

/// `linux/gone.h: No such file or directory`, where the reason may be translated.
fn missing_header(diagnostic: &Diagnostic) -> Option<Complaint> {
    let (path, _) = diagnostic.text.split_once([':', '：'])?;
    let path = path.trim_end();
    let is_file = [".h", ".c", ".inc"]
        .iter()
        .any(|suffix| path.ends_with(suffix));
    (is_file && !path.contains(' ') && diagnostic.option.is_none()).then(|| Complaint {
        sort: Sort::MissingHeader,
        name: Some(path.to_owned()),
        ..Complaint::default()
    })
}

/// The message without its "did you mean", which is nearly always wrong about a removed name.
pub fn without_guess(diagnostic: &Diagnostic) -> &str {
    let text = diagnostic.text.as_str();
    if let Some((claim, guess)) = text.split_once("; did you mean ")
        && !guess.starts_with("to ")
    {
        return claim;
    }
    let is_question = text.ends_with(['?', '？']) && diagnostic.complaint.sort != Sort::Misuse;
    let guess = text.rfind([';', '；']).filter(|_| is_question);
    guess.map_or(text, |semicolon| &text[..semicolon])
}

/// The rows of a data file: cells between `¦`, less comments and blank lines.
pub fn table_rows<const CELLS: usize>(table: &str) -> impl Iterator<Item = [&str; CELLS]> {
    let rows = table
        .lines()
        .filter(|row| !row.is_empty() && !row.starts_with('#'));
    rows.map(|row| {
        let mut cells = row.split('¦').map(str::trim);
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

pub fn is_identifier(text: &str) -> bool {
    let is_word = text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_word && text.starts_with(|first: char| !first.is_ascii_digit())
}

/// The keyword and the name of the first struct, union or enum in a type's spelling.
pub fn tag_in(spelling: &str) -> Option<(&str, &str)> {
    let words = || spelling.split([' ', '*', '[', '(', ')', ',']);
    words()
        .zip(words().skip(1))
        .find(|(keyword, _)| matches!(*keyword, "struct" | "union" | "enum"))
        .filter(|(_, name)| is_identifier(name))
}
