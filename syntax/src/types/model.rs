//! A C type as a value, without attributes, storage class or parameter names.

use std::fmt;

use crate::macros::Macros;
use crate::{declarator, words};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// In one spelling: `unsigned int`, `long`.
    Primitive(String),
    Typedef(String),
    /// A struct with no tag is named after what it declares: `atomic_t`, `outer.member`.
    Struct(String),
    Union(String),
    Enum(String),
    /// Written as a call, such as `typeof(x)`.
    Computed(String),
    Const(Box<Type>),
    Pointer(Box<Type>),
    /// The element, and the size as written.
    Array(Box<Type>, String),
    Function {
        returns: Box<Type>,
        parameters: Vec<Type>,
        variadic: bool,
    },
}

impl Type {
    /// Reads `struct device *`, or a declaration such as `int (*probe)(struct device *dev)`.
    pub fn parse(text: &str) -> Option<Self> {
        let words = words::read(text.as_bytes(), 0..text.len());
        let parsed = declarator::parse(&words, 0..words.len(), Macros::builtin(), "")?;
        let is_whole = matches!(words::text_at(&words, parsed.end), b"" | b";");
        parsed.base.filter(|_| is_whole)?;
        Some(parsed.declarators.into_iter().next()?.ty)
    }

    pub(crate) fn primitive(keywords: &[&[u8]]) -> Self {
        let count = |wanted: &str| keywords.iter().filter(|k| **k == wanted.as_bytes()).count();
        let core = [
            "void",
            "char",
            "float",
            "double",
            "_Bool",
            "__int128",
            "__auto_type",
            "short",
        ]
        .into_iter()
        .find(|core| count(core) > 0);
        let signed = count("signed") + count("__signed__") + count("__signed") > 0;
        let mut parts = Vec::new();
        if count("unsigned") > 0 {
            parts.push("unsigned");
        } else if signed && core == Some("char") {
            parts.push("signed");
        }
        parts.extend(std::iter::repeat_n("long", count("long")));
        parts.extend(core.or((count("long") == 0).then_some("int")));
        Self::Primitive(parts.join(" "))
    }

    pub(crate) fn qualified(self, constant: bool) -> Self {
        match self {
            Self::Const(_) => self,
            _ if constant => Self::Const(Box::new(self)),
            _ => self,
        }
    }

    /// Without its outermost `const`.
    pub fn unqualified(&self) -> &Self {
        match self {
            Self::Const(inner) => inner,
            _ => self,
        }
    }

    /// What a pointer points to, or an array holds.
    pub fn target(&self) -> Option<&Self> {
        match self.unqualified() {
            Self::Pointer(target) | Self::Array(target, _) => Some(target),
            _ => None,
        }
    }

    /// The tag of a struct or union.
    pub fn tag(&self) -> Option<&str> {
        match self.unqualified() {
            Self::Struct(tag) | Self::Union(tag) => Some(tag),
            _ => None,
        }
    }

    /// The return type and the parameters of a function, or of a pointer to one.
    pub fn callable(&self) -> Option<(&Self, &[Self])> {
        match self.target().unwrap_or(self) {
            Self::Function {
                returns,
                parameters,
                ..
            } => Some((returns, parameters)),
            _ => None,
        }
    }

    /// The C that declares `name` with this type.
    pub fn declare(&self, name: &str) -> String {
        let spaced = |base: &str| format!("{base} {name}").trim_end().to_owned();
        match self {
            Self::Primitive(base) | Self::Typedef(base) | Self::Computed(base) => spaced(base),
            Self::Struct(tag) => spaced(&format!("struct {tag}")),
            Self::Union(tag) => spaced(&format!("union {tag}")),
            Self::Enum(tag) => spaced(&format!("enum {tag}")),
            Self::Const(inner) => match **inner {
                Self::Pointer(_) => inner.declare(&spaced("const")),
                _ => format!("const {}", inner.declare(name)),
            },
            Self::Pointer(target) => match **target {
                Self::Array(..) | Self::Function { .. } => target.declare(&format!("(*{name})")),
                _ => target.declare(&format!("*{name}")),
            },
            Self::Array(element, size) => element.declare(&format!("{name}[{size}]")),
            Self::Function {
                returns,
                parameters,
                variadic,
            } => {
                let mut list: Vec<_> = parameters.iter().map(Self::to_string).collect();
                if *variadic {
                    list.push("...".into());
                } else if list.is_empty() {
                    list.push("void".into());
                }
                returns.declare(&format!("{name}({})", list.join(", ")))
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.declare(""))
    }
}
