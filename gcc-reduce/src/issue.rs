//! A root cause of a failed build, and the compiler messages that it explains.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The symbol of an issue about headers that do not compile.
pub(crate) const KERNEL_HEADERS: &str = "kernel headers";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    UnknownFunction,
    UnknownIdentifier,
    UnknownType,
    IncompleteType,
    /// No such member, in an initialiser.
    UnknownField,
    /// No such member, in an access.
    UnknownMember,
    ReadOnlyMember,
    CallbackType,
    FieldType,
    ArgCount,
    ArgType,
    ReturnType,
    MacroArgs,
    MissingHeader,
    /// Only the target's headers can show this; a log alone gives one of the unknown kinds.
    MissingInclude,
    Redefinition,
    ModpostUndefined,
    ModpostNamespace,
    ModpostGplOnly,
    BuildSetup,
    Other,
}

impl fmt::Display for Kind {
    /// The name that JSON uses.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issue {
    pub kind: Kind,
    /// Absent only for [`Kind::Other`]. A struct, union or enum is named by its bare tag.
    pub symbol: Option<String>,
    /// The struct or union that `symbol` is a member of.
    pub container: Option<String>,
    /// The places in the driver that need the change, in order of file and line.
    pub locations: Vec<Location>,
    /// One plain sentence.
    pub summary: String,
    pub messages: Vec<Message>,
    /// How many more messages the issue explains than `messages` lists.
    pub messages_omitted: usize,
    pub details: Details,
}

impl Issue {
    /// An issue with no place, message or detail yet.
    pub fn new(kind: Kind, symbol: &str, summary: String) -> Self {
        Self {
            kind,
            symbol: Some(symbol.to_owned()),
            container: None,
            locations: Vec::new(),
            summary,
            messages: Vec::new(),
            messages_omitted: 0,
            details: Details::default(),
        }
    }

    /// The issue as it would be if the other side of its mismatch were the one that changed.
    pub fn of_suspect(&self) -> Option<Self> {
        let suspect = self.details.suspect.clone()?;
        let mut other = Self {
            kind: suspect.kind,
            symbol: Some(suspect.symbol),
            container: suspect.container,
            ..self.clone()
        };
        other.details.of_member = other.kind == Kind::FieldType;
        other.details.suspect = None;
        other.summary = format!(
            "{} has changed, and no longer fits {}.",
            other.name(),
            self.name()
        );
        Some(other)
    }

    /// Whether the symbol is a member of a struct that is not known.
    pub fn lacks_container(&self) -> bool {
        let names_member = matches!(
            self.kind,
            Kind::UnknownField | Kind::UnknownMember | Kind::ReadOnlyMember
        );
        self.container.is_none() && (names_member || self.details.of_member)
    }

    /// Whether the compiler stopped in a kernel's header, for which the driver may be to blame.
    pub fn is_in_kernel_header(&self) -> bool {
        self.kind == Kind::BuildSetup
            && self.symbol.as_deref() == Some(KERNEL_HEADERS)
            && (self.messages.first()).is_some_and(|message| message.line.is_some())
    }

    /// `container.symbol`, or the symbol alone.
    pub fn name(&self) -> String {
        let symbol = self.symbol.as_deref().unwrap_or_default();
        match &self.container {
            Some(container) => format!("{container}.{symbol}"),
            None => symbol.to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    /// Relative to the source folder if the file is there, and otherwise as the log has it.
    pub file: String,
    pub line: u32,
    /// Counts bytes from 1. Where `text` is known, this is where the symbol starts in it.
    pub column: Option<u32>,
    /// The source line, from the file or from the log's excerpt.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// Why a message belongs to its issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The first message that shows the issue.
    Cause,
    /// The same complaint at another place.
    Repeat,
    /// A complaint about something that depends on what the issue broke.
    Consequence,
    /// Confusion in the same initialiser, statement or function.
    Fallout,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The tool's words, less any guess at a spelling.
    pub text: String,
    /// The line of the log at which the message starts.
    pub log_line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arity {
    TooMany,
    TooFew,
}

/// Whatever else the log and the source tell. "Expected" is the target kernel's side, and
/// "actual" or "given" the driver's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Whether the driver passes too many arguments or too few.
    pub arity: Option<Arity>,
    pub given_arguments: Option<u32>,
    pub expected_arguments: Option<u32>,
    /// The first argument of the wrong type, counted from 1.
    pub argument: Option<u32>,
    /// `void` for a function whose result is used though it no longer has one.
    pub expected_type: Option<String>,
    pub actual_type: Option<String>,
    /// The name that the driver assigns to the member, such as its callback.
    pub value: Option<String>,
    /// `struct`, `union` or `enum`, when the symbol is a tag.
    pub tag: Option<String>,
    /// The macro written at the driver's line, when the symbol comes from its expansion.
    pub through_macro: Option<String>,
    /// The kernel header that a note points to, as the log has it.
    pub declared_in: Option<String>,
    /// The namespace of the export, which a module can import unless it starts with `module:`.
    pub namespace: Option<String>,
    /// A mismatch has two sides. This is the other declaration that may be the one that changed.
    pub suspect: Option<Suspect>,
    /// What to do, where that is known without history.
    pub advice: Option<String>,
    /// Whether the symbol is a member, of a known struct or not.
    #[serde(skip)]
    pub of_member: bool,
}

impl Details {
    /// The only modules that may use the export, if its namespace is of the form `module:a,b`.
    pub fn reserved_for(&self) -> Option<&str> {
        self.namespace.as_deref()?.strip_prefix("module:")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suspect {
    pub kind: Kind,
    pub symbol: String,
    pub container: Option<String>,
}
