//! What inference works from: an issue, its examples, two revisions' headers and the driver.

use std::ops::Range;
use std::sync::Arc;

use prequel_reduce::{Issue, Kind};
use prequel_syntax::{Declaration, DeclarationKind, Type};

use crate::code::{Activity, Code, KernelVersion, Signature};
use crate::model::CommitRef;

/// Typedefs of typedefs end well before this, unless they form a cycle.
const DEEPEST_TYPEDEF: usize = 8;

/// The kernel at one revision.
pub trait Revision: Sync {
    /// What the headers declare by this name, each with the header's path. Members are left out.
    fn declared(&self, name: &str) -> Vec<(String, Declaration)>;

    fn members(&self, container: &str) -> Vec<(String, Declaration)>;

    fn file(&self, path: &str) -> Option<Vec<u8>>;

    /// Whether `#include <path>` finds a file.
    fn has_header(&self, path: &str) -> bool;
}

/// One file that history changed. For a backport, `before` is the newer version.
#[derive(Debug, Clone)]
pub struct Example {
    pub commit: CommitRef,
    /// The file's path on the side of `after`.
    pub path: String,
    pub before: Arc<[u8]>,
    pub after: Arc<[u8]>,
    /// The lines of `before` where the member belongs to the issue's struct.
    pub lines: Vec<Range<u32>>,
}

pub struct Evidence<'a> {
    pub issue: &'a Issue,
    pub backport: bool,
    pub api_commit: Option<CommitRef>,
    /// Whether the API changed in more than one step.
    pub chained: bool,
    /// What to include, for a missing include or a header that moved.
    pub header: Option<String>,
    pub examples: Vec<Example>,
    /// The revision that the driver was written for.
    pub source: &'a dyn Revision,
    /// The revision next to the change that still has the driver's form of the API.
    pub brink: &'a dyn Revision,
    pub target: &'a dyn Revision,
}

pub struct Driver<'a> {
    pub files: Vec<DriverFile<'a>>,
    pub target_version: Option<KernelVersion>,
}

pub struct DriverFile<'a> {
    pub path: &'a str,
    pub text: &'a [u8],
    /// The lines at which the log reports the issue.
    pub reported: Vec<Range<u32>>,
}

impl DriverFile<'_> {
    pub fn reports(&self, line: u32) -> bool {
        self.reported.iter().any(|lines| lines.contains(&line))
    }
}

impl Driver<'_> {
    /// Whether the target compiles this word. Code kept for other kernels is left alone.
    pub fn compiles(&self, code: &Code<'_>, at: usize) -> bool {
        code.activity(at, self.target_version) == Activity::Active
    }

    pub fn may_compile(&self, code: &Code<'_>, at: usize) -> bool {
        code.activity(at, self.target_version) != Activity::Inactive
    }

    pub fn declarations_of(&self, name: &str) -> Vec<Declaration> {
        let files = self.files.iter().filter(|file| mentions(file.text, name));
        files
            .flat_map(|file| prequel_syntax::declarations::of_file(file.text))
            .filter(|found| found.name == name && is_ordinary(found))
            .collect()
    }
}

pub fn mentions(text: &[u8], name: &str) -> bool {
    memchr::memmem::find(text, name.as_bytes()).is_some()
}

/// Whether the name is that of a variable, function, constant, macro or typedef.
pub fn is_ordinary(declaration: &Declaration) -> bool {
    use DeclarationKind::{Enumerator, Function, Macro, Typedef, Variable};
    matches!(
        declaration.kind,
        Function | Macro | Typedef | Enumerator | Variable
    )
}

impl Evidence<'_> {
    pub fn symbol(&self) -> &str {
        self.issue.symbol.as_deref().unwrap_or_default()
    }

    pub fn is_member(&self) -> bool {
        use Kind::{CallbackType, FieldType, ReadOnlyMember, UnknownField, UnknownMember};
        self.issue.container.is_some()
            || matches!(
                self.issue.kind,
                UnknownField | UnknownMember | ReadOnlyMember | CallbackType | FieldType
            )
    }

    pub fn is_tag(&self) -> bool {
        self.issue.details.tag.is_some() || self.issue.kind == Kind::IncompleteType
    }

    /// The symbol's declarations at a revision, each with its header.
    pub fn declarations(&self, revision: &dyn Revision) -> Vec<(String, Declaration)> {
        self.namesakes(revision, self.symbol())
    }

    /// The declarations of another name of the symbol's sort: a member of the same struct, say.
    pub fn namesakes(&self, revision: &dyn Revision, name: &str) -> Vec<(String, Declaration)> {
        let mut found = match (self.is_member(), &self.issue.container) {
            (true, Some(container)) => revision.members(container),
            (true, None) => Vec::new(),
            (false, _) => revision.declared(name),
        };
        found.retain(|(_, declaration)| match declaration.kind {
            DeclarationKind::Member => declaration.name == name,
            DeclarationKind::Struct | DeclarationKind::Enum => self.is_tag(),
            _ => is_ordinary(declaration) && !self.is_tag(),
        });
        found
    }

    /// The symbol's type as a function, at a revision.
    pub fn signature(&self, revision: &dyn Revision) -> Option<Signature> {
        let declarations = self.declarations(revision);
        declarations
            .iter()
            .find_map(|(_, found)| function_type(revision, &found.text))
    }

    /// The examples with the target's version of each file as their `after`, which shows where a
    /// change made in steps ends.
    pub fn examples_at_target(&self) -> Vec<Example> {
        let at_target = |example: &Example| {
            Some(Example {
                after: self.target.file(&example.path)?.into(),
                ..example.clone()
            })
        };
        self.examples.iter().filter_map(at_target).collect()
    }
}

/// The signature in a declaration of a function or a pointer to one, perhaps through a typedef.
pub fn function_type(revision: &dyn Revision, declaration: &str) -> Option<Signature> {
    let mut text = declaration.to_owned();
    for _ in 0..DEEPEST_TYPEDEF {
        if let Some(signature) = Signature::parse(&text) {
            return Some(signature);
        }
        let ty = Type::parse(text.strip_prefix("typedef ").unwrap_or(&text))?;
        text = typedef(revision, ty.target().unwrap_or(&ty))?.text;
    }
    None
}

fn typedef(revision: &dyn Revision, ty: &Type) -> Option<Declaration> {
    let Type::Typedef(name) = ty.unqualified() else {
        return None;
    };
    let mut declarations = revision.declared(name).into_iter().map(|(_, found)| found);
    declarations.find(|found| found.kind == DeclarationKind::Typedef)
}

/// The type with its typedefs written out.
pub fn expanded(revision: &dyn Revision, ty: &Type) -> Type {
    fn expand(revision: &dyn Revision, ty: &Type, depth: usize) -> Type {
        match ty {
            Type::Const(inner) => Type::Const(expand(revision, inner, depth).into()),
            Type::Pointer(target) => Type::Pointer(expand(revision, target, depth).into()),
            _ => match typedef(revision, ty).and_then(|found| found.ty()) {
                Some(named) if depth < DEEPEST_TYPEDEF => expand(revision, &named, depth + 1),
                _ => ty.clone(),
            },
        }
    }
    expand(revision, ty, 0)
}

/// Whether values of the type are numbers other than `bool`.
pub fn is_integer(revision: &dyn Revision, ty: &Type) -> bool {
    // These lead to an architecture's headers, or to the compiler's own types.
    const STANDARD: [&str; 5] = ["size_t", "ssize_t", "uint64_t", "int64_t", "loff_t"];
    match expanded(revision, ty).unqualified() {
        _ if STANDARD.contains(&ty.unqualified().to_string().as_str()) => true,
        Type::Primitive(name) => !matches!(name.as_str(), "void" | "_Bool"),
        Type::Enum(_) => true,
        _ => false,
    }
}

/// Whether code written for one type means the same with the other.
pub fn is_interchangeable(revision: &dyn Revision, old: &Type, new: &Type) -> bool {
    let plain = |ty| without_const(&expanded(revision, ty));
    plain(old) == plain(new) || is_integer(revision, old) && is_integer(revision, new)
}

/// The type with no `const` at any level.
pub fn without_const(ty: &Type) -> Type {
    match ty.unqualified() {
        Type::Pointer(target) | Type::Array(target, _) => {
            Type::Pointer(without_const(target).into())
        }
        other => other.clone(),
    }
}
