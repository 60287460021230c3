//! Looks through a tree without walking it.

use super::{Expr, Stmt};

pub const EXITS: &[&str] = &[
    "_Exit",
    "_exit",
    "abort",
    "err",
    "errx",
    "verr",
    "verrx",
    "exit",
    "longjmp",
    "siglongjmp",
    "pthread_exit",
    "g_error",
    "qFatal",
];

impl<'a> Stmt<'a> {
    /// The statements directly within it.
    pub fn children(&self) -> impl Iterator<Item = &Stmt<'a>> {
        let children: Vec<&Stmt> = match self {
            Self::Block(inner) | Self::Switch(_, inner) => inner.iter().collect(),
            Self::If(arms, otherwise) => {
                (arms.iter().map(|(_, it)| it).chain(otherwise.as_deref())).collect()
            }
            Self::Either(arms, _) => arms.iter().flatten().collect(),
            Self::Loop { body, .. } => vec![body],
            _ => Vec::new(),
        };
        children.into_iter()
    }

    pub fn has_statement(&self, wanted: &dyn Fn(&Stmt<'a>) -> bool) -> bool {
        wanted(self) || self.children().any(|it| it.has_statement(wanted))
    }

    pub fn has_expression(&self, wanted: &dyn Fn(&Expr<'a>) -> bool) -> bool {
        self.has_statement(&|statement| match statement {
            Self::Expr(it) | Self::Throw(it) | Self::Return(Some(it)) | Self::Switch(it, _) => {
                it.has(wanted)
            }
            Self::Loop { condition, .. } => condition.has(wanted),
            Self::If(arms, _) => arms.iter().any(|(it, _)| it.has(wanted)),
            Self::Declare(variables) => variables
                .iter()
                .flat_map(|it| &it.value)
                .any(|it| it.has(wanted)),
            _ => false,
        })
    }
}

impl<'a> Expr<'a> {
    pub fn has(&self, wanted: &dyn Fn(&Expr<'a>) -> bool) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|it| it.has(wanted));
        wanted(self)
            || match self {
                Self::Member { base: inner, .. } | Self::Index(inner) | Self::Unary(_, inner) => {
                    inner.has(wanted)
                }
                Self::Call(callee, arguments) => callee.has(wanted) || any(arguments),
                Self::Binary(_, parts) | Self::Assign(_, parts) => any(&**parts),
                Self::Choice(parts) => any(&**parts),
                Self::Construct(arguments) | Self::New(_, arguments) => any(arguments),
                _ => false,
            }
    }

    /// Whether it is a call that never returns.
    pub fn exits(&self) -> bool {
        let Self::Call(callee, _) = self else {
            return false;
        };
        matches!(&**callee, Self::Name(name, _) if EXITS.contains(&name.text))
    }
}
