//! Calls that no longer fit the function.

use prequel_reduce::{Arity, Details, Kind};
use prequel_syntax::{Field, Node, NodeKind, Type};

use super::{Inspection, bare, text, wrapped};
use crate::complaint::{Cause, Proof};
use prequel_kernel::typing::{decayed, is_void};

pub(super) fn count(details: &mut Details, given: usize, expected: usize) {
    details.arity = Some(if given > expected {
        Arity::TooMany
    } else {
        Arity::TooFew
    });
    details.given_arguments = u32::try_from(given).ok();
    details.expected_arguments = u32::try_from(expected).ok();
}

/// Whether something is done with the value of an expression.
fn is_used(expression: Node<'_>) -> bool {
    let whole = wrapped(expression);
    whole.parent().is_some_and(|parent| match parent.kind() {
        NodeKind::BinaryExpression | NodeKind::UnaryExpression => true,
        _ => whole.field_name() == Some(Field::Condition),
    })
}

impl Inspection<'_> {
    pub(super) fn call(&self, call: Node<'_>) -> Option<()> {
        let callee = bare(call.field(Field::Function)?);
        let arguments: Vec<_> = call.field(Field::Arguments)?.named_children().collect();
        // What is left of a macro's call after expansion is a call of the function of its name.
        let is_macro = callee.is_leaf() && self.scope.may_be_macro(text(callee));
        if !self.is_drivers(call) || (is_macro && !self.stands_for_itself(text(callee))) {
            return None;
        }
        let ty = decayed(&self.type_of(callee)?, &self.scope);
        let Type::Function {
            returns,
            parameters,
            variadic,
        } = ty.target()?
        else {
            return None;
        };
        // A macro in a prototype may stand for any number of parameters.
        if parameters.iter().any(|it| matches!(it, Type::Computed(_))) {
            return None;
        }
        let (given, expected) = (arguments.len(), parameters.len());
        if given < expected || (given > expected && !variadic) {
            let cause = self
                .callee(Kind::ArgCount, callee)?
                .with(|it| count(it, given, expected));
            return self.complain(cause, Proof::AbsentBefore);
        }
        for (position, (slot, value)) in (1..).zip(parameters.iter().zip(arguments)) {
            self.store(slot, value, || {
                Some(self.callee(Kind::ArgType, callee)?.with(|details| {
                    details.argument = Some(position);
                    details.given_arguments = u32::try_from(given).ok();
                }))
            });
        }
        (is_void(returns) && is_used(call)).then(|| self.misused(call, returns))?
    }

    fn stands_for_itself(&self, name: &str) -> bool {
        match self.scope.reading.view.meaning(self.scope.unit, name) {
            prequel_syntax::condition::Meaning::Defined(it) => it.body().starts_with(name),
            _ => false,
        }
    }

    /// The driver can change only its use of a kernel macro, not the call inside.
    fn callee(&self, kind: Kind, callee: Node<'_>) -> Option<Cause> {
        let mut cause = self.declaration_of(kind, callee)?;
        let reading = self.scope.reading;
        if cause.container.is_none()
            && let Some(outer) = cause
                .details
                .through_macro
                .take_if(|it| !reading.own_macros.contains(it))
        {
            let symbol = std::mem::replace(&mut cause.symbol, outer);
            let container = None;
            cause.details.suspect = Some(prequel_reduce::Suspect {
                kind,
                symbol,
                container,
            });
        }
        Some(cause)
    }
}
