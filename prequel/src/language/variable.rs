//! What a metavariable may stand for.

use prequel_syntax::Type;
use regex::Regex;

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    /// The number of the rule that declares it.
    pub rule: usize,
    pub kind: VariableKind,
    /// It may stand for different code before and after.
    pub flexible: bool,
    /// A later rule inherits it.
    pub is_inherited: bool,
    /// An expression must have one of these types, if there are any.
    pub types: Vec<TypePattern>,
    pub constraints: Vec<Constraint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    Identifier,
    Expression,
    /// An expression that is only a name.
    NameExpression,
    Constant,
    Type,
    Parameter,
    Statement,
    Declaration,
    /// An expression, or a list in braces.
    Initializer,
    ExpressionList(Length),
    ParameterList(Length),
    /// The `n` of `list[n]`.
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Any,
    Exactly(usize),
    /// Binds the metavariable of this number.
    Named(usize),
}

#[derive(Debug, Clone)]
pub struct TypePattern {
    pub base: BaseType,
    /// How many pointers or arrays lead to the base.
    pub indirections: usize,
}

#[derive(Debug, Clone)]
pub enum BaseType {
    Any,
    Exactly(Type),
    Variable(usize),
}

#[derive(Debug)]
pub enum Constraint {
    Regex {
        regex: Regex,
        wanted: bool,
    },
    Among {
        operands: Vec<Operand>,
        wanted: bool,
    },
}

#[derive(Debug)]
pub enum Operand {
    /// Tokens, with a space between each two.
    Code(String),
    Variable(usize),
}

impl VariableKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Identifier => "identifier",
            Self::Expression => "expression",
            Self::NameExpression => "idexpression",
            Self::Constant => "constant",
            Self::Type => "type",
            Self::Parameter => "parameter",
            Self::Statement => "statement",
            Self::Declaration => "declaration",
            Self::Initializer => "initializer",
            Self::ExpressionList(_) => "expression list",
            Self::ParameterList(_) => "parameter list",
            Self::Count => "list length",
        }
    }

    pub fn length(self) -> Option<Length> {
        match self {
            Self::ExpressionList(length) | Self::ParameterList(length) => Some(length),
            _ => None,
        }
    }

    pub fn is_expression(self) -> bool {
        matches!(
            self,
            Self::Expression | Self::NameExpression | Self::Constant
        )
    }
}

impl Variable {
    /// The only names that it can stand for, if it is declared with `= {a, b}`.
    pub fn only_names(&self) -> Option<Vec<&str>> {
        self.constraints.iter().find_map(|constraint| {
            let Constraint::Among {
                operands,
                wanted: true,
            } = constraint
            else {
                return None;
            };
            let names = operands.iter().map(|operand| match operand {
                Operand::Code(code) => Some(code.as_str()).filter(|code| super::is_name(code)),
                Operand::Variable(_) => None,
            });
            names.collect()
        })
    }
}
