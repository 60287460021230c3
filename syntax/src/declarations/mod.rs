//! What a file declares, found from its tokens alone.

mod extract;

use serde::{Deserialize, Serialize};

use crate::items::{self, Item};
use crate::macros::Macros;
use crate::types::Type;
use crate::{declarator, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeclarationKind {
    Function,
    Macro,
    /// The definition of a struct or union. A forward declaration is not one.
    Struct,
    Member,
    Typedef,
    Enum,
    Enumerator,
    Variable,
    /// Its name is the path as written.
    Include,
    /// `EXPORT_SYMBOL` or one of its variants.
    Export,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: String,
    /// The struct of a member, or the enum of an enumerator. A struct with no tag is named after
    /// what it declares: `atomic_t`, `outer.member`.
    pub container: Option<String>,
    /// The declaration on one line, with no body, value or semicolon.
    pub text: String,
    /// The line of the name.
    pub line: u32,
}

/// What one item declares, with the macros that are defined inside it (but not inside a function).
pub fn of_item(src: &[u8], item: &Item) -> Vec<Declaration> {
    of_item_with(src, item, Macros::builtin())
}

/// As [`of_item`], knowing the user's macros.
pub fn of_item_with(src: &[u8], item: &Item, macros: &Macros) -> Vec<Declaration> {
    extract::declarations(src, item, macros)
}

pub fn of_file(src: &[u8]) -> Vec<Declaration> {
    items::split(src)
        .iter()
        .flat_map(|item| of_item(src, item))
        .collect()
}

impl Declaration {
    pub fn is_member_of(&self, tag: &str) -> bool {
        self.kind == DeclarationKind::Member && self.container.as_deref() == Some(tag)
    }

    /// The type of a function, member or variable, or the type that a typedef names.
    pub fn ty(&self) -> Option<Type> {
        use DeclarationKind::{Function, Member, Typedef, Variable};
        if !matches!(self.kind, Function | Member | Typedef | Variable) {
            return None;
        }
        let words = words::read(self.text.as_bytes(), 0..self.text.len());
        let anonymous = anonymous_tag(self.container.as_deref(), &self.name);
        let parsed = declarator::parse(&words, 0..words.len(), Macros::builtin(), &anonymous)?;
        parsed.base?;
        Some(parsed.declarators.into_iter().next()?.ty)
    }

    /// The text in one spelling, without parameter names, attributes or storage class. Two
    /// declarations of a name have the same signature if their users cannot tell them apart.
    pub fn signature(&self) -> String {
        if self.kind == DeclarationKind::Macro {
            return self.macro_signature();
        }
        self.ty()
            .map_or_else(|| self.text.clone(), |ty| ty.declare(&self.name))
    }

    fn macro_signature(&self) -> String {
        let Some((head, list)) = self.text.split_once('(') else {
            return self.text.clone();
        };
        let parameters: Vec<_> = list
            .trim_end_matches(')')
            .split_terminator(',')
            .map(|parameter| {
                if parameter.ends_with("...") {
                    "..."
                } else {
                    "_"
                }
            })
            .collect();
        format!("{head}({})", parameters.join(", "))
    }
}

/// The name that stands for the tag of a struct that has none.
fn anonymous_tag(container: Option<&str>, declared: &str) -> String {
    container.map_or_else(
        || declared.to_owned(),
        |outer| format!("{outer}.{declared}"),
    )
}
