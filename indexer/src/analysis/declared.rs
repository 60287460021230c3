//! The interface that a file offers: all that a header declares, the exports of a source file,
//! and the options of a Kconfig file.

use memchr::memmem;
use prequel_syntax::{
    Declaration, DeclarationKind, Item, ItemKind, TokenKind, declarations, items, lexer,
};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::kconfig;
use crate::FileKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeclaredKind {
    Function,
    Macro,
    Struct,
    Member,
    Typedef,
    Enum,
    Enumerator,
    Variable,
    /// A header's `#include` line, named by the path as written.
    Include,
    Export,
    /// A Kconfig option, named with its `CONFIG_` prefix.
    Config,
}

impl From<DeclarationKind> for DeclaredKind {
    fn from(kind: DeclarationKind) -> Self {
        match kind {
            DeclarationKind::Function => Self::Function,
            DeclarationKind::Macro => Self::Macro,
            DeclarationKind::Struct => Self::Struct,
            DeclarationKind::Member => Self::Member,
            DeclarationKind::Typedef => Self::Typedef,
            DeclarationKind::Enum => Self::Enum,
            DeclarationKind::Enumerator => Self::Enumerator,
            DeclarationKind::Variable => Self::Variable,
            DeclarationKind::Include => Self::Include,
            DeclarationKind::Export => Self::Export,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Declared {
    pub kind: DeclaredKind,
    pub name: String,
    /// The struct of a member, or the enum of an enumerator.
    pub container: Option<String>,
    /// The declaration on one line, with no body or value.
    pub text: String,
    /// The text without parameter names, attributes or storage class.
    pub signature: String,
    pub line: u32,
}

impl Declared {
    fn new(declaration: Declaration) -> Self {
        Self {
            signature: declaration.signature(),
            ..Self::unsigned(declaration)
        }
    }

    /// Indexing needs only the names, and a signature costs a second parse.
    fn unsigned(declaration: Declaration) -> Self {
        let Declaration {
            kind,
            name,
            container,
            text,
            line,
        } = declaration;
        Self {
            kind: kind.into(),
            name,
            container,
            text,
            signature: String::new(),
            line,
        }
    }

    /// With its signature worked out.
    #[must_use]
    pub fn signed(self) -> Self {
        let signature = self
            .declaration()
            .map_or_else(|| self.text.clone(), |it| it.signature());
        Self { signature, ..self }
    }

    /// As the C reader gives it; `None` for a Kconfig option.
    pub fn declaration(&self) -> Option<Declaration> {
        let kind = match self.kind {
            DeclaredKind::Function => DeclarationKind::Function,
            DeclaredKind::Macro => DeclarationKind::Macro,
            DeclaredKind::Struct => DeclarationKind::Struct,
            DeclaredKind::Member => DeclarationKind::Member,
            DeclaredKind::Typedef => DeclarationKind::Typedef,
            DeclaredKind::Enum => DeclarationKind::Enum,
            DeclaredKind::Enumerator => DeclarationKind::Enumerator,
            DeclaredKind::Variable => DeclarationKind::Variable,
            DeclaredKind::Include => DeclarationKind::Include,
            DeclaredKind::Export => DeclarationKind::Export,
            DeclaredKind::Config => return None,
        };
        let Self {
            name,
            container,
            text,
            line,
            ..
        } = self.clone();
        Some(Declaration {
            kind,
            name,
            container,
            text,
            line,
        })
    }

    /// The struct, if this is a member of one.
    pub(crate) fn owner(&self) -> Option<&str> {
        self.container
            .as_deref()
            .filter(|_| self.kind == DeclaredKind::Member)
    }
}

/// What `file` declares. With a `hint`, top-level items without that text may be left out.
pub(crate) fn declarations_in(kind: FileKind, file: &[u8], hint: &str) -> Vec<Declared> {
    if kind == FileKind::Kconfig {
        return kconfig::options(file);
    }
    let hint = memmem::Finder::new(hint);
    if hint.find(file).is_none() {
        return Vec::new();
    }
    let mut items = items::split(file);
    items.retain(|item| hint.find(&file[item.range.clone()]).is_some());
    offered(kind, file, items.iter())
        .map(Declared::new)
        .collect()
}

/// All that `file` offers, without signatures: see [`Declared::signed`].
pub fn declared_in(kind: FileKind, file: &[u8]) -> Vec<Declared> {
    match kind {
        FileKind::Kconfig => kconfig::options(file),
        FileKind::Source if memmem::find(file, b"EXPORT_").is_none() => Vec::new(),
        _ => offered(kind, file, items::split(file).iter())
            .map(Declared::unsigned)
            .collect(),
    }
}

/// What a whole file offers: the names of its macros, and the other declarations. Generated
/// headers have millions of macros, and only their names are wanted.
pub(crate) fn macros_and_rest(kind: FileKind, file: &[u8]) -> (Vec<&[u8]>, Vec<Declared>) {
    if kind != FileKind::Header {
        let [_, all] = differing_declarations(kind, b"", file);
        return (Vec::new(), all);
    }
    let items = items::split(file);
    let is_define = |item: &&Item| item.kind == ItemKind::Define;
    let name_of = |item: &Item| {
        let mut code = lexer::tokens_in(file, item.range.clone()).skip(1);
        let name = code.find(|token| token.kind != TokenKind::Comment)?;
        (name.kind == TokenKind::Identifier).then(|| name.text(file))
    };
    let macros = items.iter().filter(is_define).filter_map(name_of);
    let rest = offered(kind, file, items.iter().filter(|item| !is_define(item)));
    (macros.collect(), rest.map(Declared::unsigned).collect())
}

/// The declarations, without signatures, that only `old` has and that only `new` has. One that
/// the other side repeats in an unchanged item may be among them.
pub(crate) fn differing_declarations(kind: FileKind, old: &[u8], new: &[u8]) -> [Vec<Declared>; 2] {
    let [before, after] = if kind == FileKind::Kconfig {
        [kconfig::options(old), kconfig::options(new)]
    } else {
        let (old_items, new_items) = (items::split(old), items::split(new));
        let [old_items, new_items] = unshared(
            &old_items,
            |item| (item.kind, &old[item.range.clone()]),
            &new_items,
            |item| (item.kind, &new[item.range.clone()]),
        );
        [(old, old_items), (new, new_items)].map(|(file, items)| {
            offered(kind, file, items.into_iter())
                .map(Declared::unsigned)
                .collect()
        })
    };
    if before.is_empty() || after.is_empty() {
        return [before, after];
    }
    fn identity(declared: &Declared) -> (DeclaredKind, &str, Option<&str>, &str) {
        (
            declared.kind,
            &declared.name,
            declared.owner(),
            &declared.text,
        )
    }
    unshared(&before, identity, &after, identity).map(|only| only.into_iter().cloned().collect())
}

/// The elements of each list whose key the other list lacks.
fn unshared<'list, T, Key: Eq + std::hash::Hash>(
    mut left: &'list [T],
    left_key: impl Fn(&'list T) -> Key,
    mut right: &'list [T],
    right_key: impl Fn(&'list T) -> Key,
) -> [Vec<&'list T>; 2] {
    let same = |&(ours, theirs): &(&'list T, &'list T)| left_key(ours) == right_key(theirs);
    let head = left.iter().zip(right).take_while(same).count();
    (left, right) = (&left[head..], &right[head..]);
    let tail = left
        .iter()
        .rev()
        .zip(right.iter().rev())
        .take_while(same)
        .count();
    (left, right) = (&left[..left.len() - tail], &right[..right.len() - tail]);
    if left.is_empty() || right.is_empty() {
        return [left.iter().collect(), right.iter().collect()];
    }
    let left_keys: FxHashSet<Key> = left.iter().map(&left_key).collect();
    let right_keys: FxHashSet<Key> = right.iter().map(&right_key).collect();
    [
        left.iter()
            .filter(|&ours| !right_keys.contains(&left_key(ours)))
            .collect(),
        right
            .iter()
            .filter(|&theirs| !left_keys.contains(&right_key(theirs)))
            .collect(),
    ]
}

fn offered<'item>(
    kind: FileKind,
    file: &[u8],
    items: impl Iterator<Item = &'item Item>,
) -> impl Iterator<Item = Declaration> {
    let is_header = kind == FileKind::Header;
    items
        .filter(move |item| is_header || item.kind == ItemKind::MacroCall)
        .flat_map(|item| declarations::of_item(file, item))
        .filter(move |found| is_header || found.kind == DeclarationKind::Export)
}
