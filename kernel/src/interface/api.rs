//! The part of a kernel's interface that a migration is about.

use std::fmt;

use prequel_syntax::{DeclarationKind, Type, words};
use serde::{Deserialize, Serialize};

use crate::{Found, Kernel};

/// Written `strlcpy`, `struct file`, `file.f_op`, `<linux/fs.h>`, `$(EXTRA_CFLAGS)` or `-Wundef`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Api {
    /// A function, macro, constant, variable or typedef.
    Name(String),
    /// A struct, union or enum.
    Tag(String),
    Member {
        container: String,
        name: String,
    },
    Header(String),
    BuildVariable(String),
    /// A compiler's warning that Kbuild has turned on, without its `-W`.
    Warning(String),
}

impl Api {
    pub fn named(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    pub fn member(container: &str, name: &str) -> Self {
        let (container, name) = (container.to_owned(), name.to_owned());
        Self::Member { container, name }
    }

    pub fn name(&self) -> &str {
        let (Self::Name(name)
        | Self::Tag(name)
        | Self::Member { name, .. }
        | Self::Header(name)
        | Self::BuildVariable(name)
        | Self::Warning(name)) = self;
        name
    }

    pub fn container(&self) -> Option<&str> {
        match self {
            Self::Member { container, .. } => Some(container),
            _ => None,
        }
    }

    /// Whether C code declares it and spells its name.
    pub fn is_code(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Tag(_) | Self::Member { .. })
    }

    /// Another name of the same sort, such as another member of the same struct.
    pub fn sibling(&self, name: &str) -> Self {
        let name = name.to_owned();
        match self {
            Self::Name(_) => Self::Name(name),
            Self::Tag(_) => Self::Tag(name),
            Self::Member { container, .. } => Self::Member {
                container: container.clone(),
                name,
            },
            Self::Header(_) => Self::Header(name),
            Self::BuildVariable(_) => Self::BuildVariable(name),
            Self::Warning(_) => Self::Warning(name),
        }
    }

    /// Where a kernel declares it. Functions come before macros, since they have types.
    pub fn declarations(&self, kernel: &Kernel) -> Vec<Found> {
        let mut found = match self {
            Self::Name(name) | Self::Tag(name) => kernel.declared(name),
            Self::Member { container, .. } => kernel.members(container),
            Self::Header(_) | Self::BuildVariable(_) | Self::Warning(_) => Vec::new(),
        };
        found.retain(|Found { declaration, .. }| {
            let is_tag = matches!(
                declaration.kind,
                DeclarationKind::Struct | DeclarationKind::Enum
            );
            declaration.name == self.name() && is_tag == matches!(self, Self::Tag(_))
        });
        found.sort_by_key(|found| match found.declaration.kind {
            DeclarationKind::Macro => 1,
            DeclarationKind::Typedef => 2,
            _ => 0,
        });
        found
    }

    /// Its likeliest declaration.
    pub fn home(&self, kernel: &Kernel) -> Option<Found> {
        self.declarations(kernel).into_iter().next()
    }

    pub fn ty(&self, kernel: &Kernel) -> Option<Type> {
        self.home(kernel)?.declaration.ty()
    }

    /// Its declaration as it is written.
    pub fn text(&self, kernel: &Kernel) -> Option<String> {
        Some(self.home(kernel)?.declaration.text)
    }

    pub fn is_in(&self, kernel: &Kernel) -> bool {
        match self {
            Self::Header(name) => kernel.header(name).is_some(),
            _ => !self.declarations(kernel).is_empty(),
        }
    }

    /// Whether the new kernel lacks it. A typedef that shares a lost function's name is not it.
    pub fn is_lost(&self, old: &Kernel, new: &Kernel) -> bool {
        let is_type = |found: &Found| found.declaration.kind == DeclarationKind::Typedef;
        let was_only_type = || self.declarations(old).iter().all(is_type);
        !self.is_in(new)
            || matches!(self, Self::Name(_))
                && self.declarations(new).iter().all(is_type)
                && !was_only_type()
    }

    /// Whether the new kernel lacks it, or declares it otherwise.
    pub fn has_changed(&self, old: &Kernel, new: &Kernel) -> bool {
        let signature = |kernel| Some(self.declarations(kernel).first()?.declaration.signature());
        self.is_lost(old, new) || signature(old) != signature(new)
    }

    /// The identifiers that a file must hold to use it.
    pub fn telling_names(&self) -> Vec<&str> {
        match self {
            Self::Header(path) => path
                .trim_end_matches(".h")
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .collect(),
            _ => self.container().into_iter().chain([self.name()]).collect(),
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(out, "{name}"),
            Self::Tag(name) => write!(out, "struct {name}"),
            Self::Member { container, name } => write!(out, "{container}.{name}"),
            Self::Header(name) => write!(out, "<{name}>"),
            Self::BuildVariable(name) => write!(out, "$({name})"),
            Self::Warning(name) => write!(out, "-W{name}"),
        }
    }
}

impl From<Api> for String {
    fn from(api: Api) -> Self {
        api.to_string()
    }
}

impl TryFrom<String> for Api {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let between = |open, close| Some(text.strip_prefix(open)?.strip_suffix(close)?.to_owned());
        if let Some(path) = between("<", ">").filter(|path| !path.is_empty()) {
            return Ok(Self::Header(path));
        }
        if let Some(name) = between("-W", "").filter(|name| !name.is_empty()) {
            return Ok(Self::Warning(name));
        }
        let api = match (between("$(", ")"), text.rsplit_once('.')) {
            (Some(variable), _) => Self::BuildVariable(variable),
            (None, Some((container, name))) => Self::Member {
                container: container.to_owned(),
                name: name.to_owned(),
            },
            (None, None) => between("struct ", "").map_or(Self::Name(text.clone()), Self::Tag),
        };
        let name = api.name();
        let all = words::read(name.as_bytes(), 0..name.len());
        match matches!(&all[..], [only] if only.is_name() && only.is(name)) {
            true => Ok(api),
            false => Err(format!(
                "'{text}' names no API; write `name`, `struct tag`, `tag.member`, `<header.h>` \
                 or `$(VARIABLE)`"
            )),
        }
    }
}
