//! Syntax trees of single functions, in C or C++, with the package's macros expanded.
//!
//! The parser needs no headers and never gives up: what it does not understand becomes
//! [`Expr::Unknown`], and it goes on with the next token.

mod declarations;
mod expand;
mod expressions;
mod parser;
mod search;
mod statements;

pub use expand::expand;
pub use parser::{MAX_DEPTH, parse_function};
pub use search::EXITS;

use crate::source::{Kind, Site};

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where it takes effect: for a token from a macro, the macro's use.
    pub site: Site,
    /// Where it would be edited: for a token from a macro with parameters, the definition.
    pub written: Site,
}

#[derive(Default)]
pub struct Function<'a> {
    pub parameters: Vec<Variable<'a>>,
    pub body: Vec<Stmt<'a>>,
    pub returns_bool: bool,
    /// Whether it is one of GCC's statement expressions.
    pub is_called_at_once: bool,
    /// Every unqualified name in its expressions.
    pub names: Vec<Token<'a>>,
}

#[derive(Default)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// The last word of its type: `sockaddr_in` for `const struct sockaddr_in *`.
    pub type_name: &'a str,
    pub site: Site,
    pub is_pointer: bool,
    pub is_reference: bool,
    pub is_array: bool,
    pub is_static: bool,
    pub is_const: bool,
    pub value: Option<Expr<'a>>,
}

pub enum Stmt<'a> {
    Expr(Expr<'a>),
    Declare(Vec<Variable<'a>>),
    Block(Vec<Stmt<'a>>),
    /// An `if` with its `else if`s, and what remains for `else`.
    If(Vec<(Expr<'a>, Stmt<'a>)>, Option<Box<Stmt<'a>>>),
    /// The arms of an `#if`, and the directive before each. With none, a `try` and its handlers.
    Either(Vec<Vec<Stmt<'a>>>, Vec<Site>),
    Loop {
        kind: LoopKind,
        condition: Expr<'a>,
        body: Box<Stmt<'a>>,
        /// The variables that may differ from one round to the next.
        changed: Vec<&'a str>,
    },
    Switch(Expr<'a>, Vec<Stmt<'a>>),
    /// None for `default`.
    Case(Option<Expr<'a>>),
    Label(&'a str),
    Return(Option<Expr<'a>>),
    Throw(Expr<'a>),
    Jump(Jump<'a>),
}

/// The body of a `for` ends in its step, and that of a `do` in its test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    While,
    For,
    Do,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump<'a> {
    Break,
    Continue,
    Goto(&'a str),
}

pub enum Expr<'a> {
    Unknown,
    Int(i64),
    /// As the trace tells strings apart, and as it is written.
    Text(&'a str, &'a str),
    /// With its qualifier, which is empty for `::name`.
    Name(Token<'a>, Option<&'a str>),
    Member {
        base: Box<Expr<'a>>,
        name: Token<'a>,
        arrow: bool,
    },
    Index(Box<Expr<'a>>),
    Call(Box<Expr<'a>>, Vec<Expr<'a>>),
    Unary(&'a str, Box<Expr<'a>>),
    Binary(&'a str, Box<[Expr<'a>; 2]>),
    Assign(&'a str, Box<[Expr<'a>; 2]>),
    Choice(Box<[Expr<'a>; 3]>),
    /// Braced values, each with its designator.
    List(Vec<(Option<&'a str>, Expr<'a>)>),
    /// The arguments of `T x(a, b)`.
    Construct(Vec<Expr<'a>>),
    New(Token<'a>, Vec<Expr<'a>>),
    Lambda(Site, Box<Function<'a>>),
}

impl<'a> Expr<'a> {
    /// The name that a call of this uses. It is empty for a computed callee, such as `table[i]`.
    pub fn called_name(&self) -> Token<'a> {
        if let Self::Name(name, _) | Self::Member { name, .. } = self {
            return *name;
        }
        let site = self.site().unwrap_or_default();
        Token {
            kind: Kind::Other,
            text: "",
            site,
            written: site,
        }
    }

    pub fn site(&self) -> Option<Site> {
        match self {
            Self::Name(name, _) | Self::Member { name, .. } => Some(name.site),
            Self::Call(inner, _) | Self::Index(inner) | Self::Unary(_, inner) => inner.site(),
            Self::Binary(_, parts) | Self::Assign(_, parts) => parts[0].site(),
            Self::Choice(parts) => parts[0].site(),
            _ => None,
        }
    }
}

/// Joins the values that an expression has in different builds.
pub const EITHER: &str = "^^";

/// How tightly a binary operator binds.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" | "or" => 1,
        "&&" | "and" => 2,
        "|" => 3,
        "^" | EITHER => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

/// The operator that gives the same answer once the sides are swapped.
pub fn mirrored(operator: &str) -> &str {
    match operator {
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        symmetric => symmetric,
    }
}

/// None if `operator` is not a comparison.
pub fn compare(operator: &str, left: i64, right: i64) -> Option<bool> {
    Some(match operator {
        "==" => left == right,
        "!=" => left != right,
        "<" => left < right,
        ">" => left > right,
        "<=" => left <= right,
        ">=" => left >= right,
        _ => return None,
    })
}
