//! Names the variable or call that an expression's truth comes down to.

use super::{Storage, Switch, Value, Walker};
use crate::tree::{Expr, Token};
use crate::{libraries, vocabulary};

impl<'a> Walker<'_, 'a> {
    /// With the truth that it must have for the expression to have this one.
    pub(super) fn switch_of(&self, expression: &Expr<'a>, truth: bool) -> Option<Switch<'a>> {
        let named = |name: &Token<'a>, storage| Switch {
            name: name.text,
            storage,
            truth: Some(truth),
        };
        let vague = |inner| {
            Some(Switch {
                truth: None,
                ..self.switch_of(inner, truth)?
            })
        };
        match expression {
            Expr::Name(name, _) => Some(named(name, self.storage_of(name.text))),
            Expr::Member { name, .. } => Some(named(name, Storage::Member)),
            Expr::Call(callee, _) => Some(Switch {
                storage: Storage::Returned,
                ..self.switch_of(callee, truth)?
            }),
            Expr::Unary("!", inner) => self.switch_of(inner, !truth),
            Expr::Binary(operator @ ("==" | "!="), parts) if is_zero(&parts[1]) => {
                self.switch_of(&parts[0], truth == (*operator == "!="))
            }
            Expr::Choice(parts) if is_zero(&parts[2]) => self.switch_of(&parts[0], truth),
            Expr::Choice(parts) if is_zero(&parts[1]) => self.switch_of(&parts[0], !truth),
            Expr::Unary("*", inner) | Expr::Index(inner) => vague(inner),
            Expr::Assign(_, parts) => vague(&parts[1]),
            Expr::Binary(_, parts) if is_zero(&parts[0]) => vague(&parts[1]),
            Expr::Binary(_, parts) => vague(&parts[0]).or_else(|| vague(&parts[1])),
            _ => None,
        }
    }

    fn storage_of(&self, name: &str) -> Storage {
        match self.frame.locals.iter().rposition(|(it, _)| *it == name) {
            Some(at)
                if at < self.frame.parameters || self.frame.lambda_parameters.contains(&at) =>
            {
                Storage::Parameter
            }
            Some(_) => Storage::Local,
            None => Storage::Global,
        }
    }
}

fn is_zero(expression: &Expr) -> bool {
    let value = match expression {
        Expr::Int(number) => Some(Value::Int(*number)),
        Expr::Name(name, None) => vocabulary::constant(name.text),
        Expr::Name(name, _) => libraries::qualified_constant(name.text),
        _ => None,
    };
    value == Some(Value::Int(0))
}
