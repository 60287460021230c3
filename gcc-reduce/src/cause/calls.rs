//! Calls whose arguments no longer fit the function or macro.

use super::members::of_member;
use super::syntax::names_definition;
use super::values::of_operand;
use super::{Cause, Context, Finding};
use crate::code::{Call, Operand, Span};
use crate::complaint::{Sort, is_identifier};
use crate::{Arity, Kind};

/// The call that a message about arguments means, if the driver spells it.
fn call_in<'a>(finding: &Finding<'a>) -> Option<Call<'a>> {
    let name = callee_name(finding);
    finding.sites().find_map(|site| {
        let is_meant = |call: &Call<'_>| name.is_none_or(|name| call.callee.is(name));
        let named = || Call::of(site.clause().nearest(name?, site)?);
        let here = Call::of(site).filter(|call| name.is_some() && is_meant(call));
        here.or_else(|| Call::around(site).find(is_meant))
            .or_else(named)
    })
}

/// The call that a message about an argument's type means, and that argument.
pub fn call_of<'a>(finding: &Finding<'a>) -> Option<(Call<'a>, u32, Span<'a>)> {
    let call = call_in(finding)?;
    let mut arguments = (1..).zip(call.arguments());
    let (position, span) = match finding.complaint().position {
        Some(wanted) => arguments.find(|(position, _)| *position == wanted)?,
        None => arguments.find(|(_, span)| finding.sites().any(|site| span.contains(site)))?,
    };
    Some((call, position, span))
}

/// gcc quotes a call through a member as the whole expression: `dev->ops->read`.
fn callee_name<'a>(finding: &Finding<'a>) -> Option<&'a str> {
    let last = finding
        .name()?
        .trim_end_matches(')')
        .rsplit(['>', '.', '*', '('])
        .next();
    last.filter(|name| is_identifier(name))
}

fn of_callee<'a>(
    kind: Kind,
    finding: &Finding<'a>,
    call: Option<Call<'a>>,
    context: &Context<'a>,
) -> Option<Cause<'a>> {
    if let Some(Call { callee, .. }) = call {
        return Some(if callee.is_member() {
            of_member(kind, callee, None, context)
        } else {
            Cause::at(kind, callee)
        });
    }
    let inner = callee_name(finding).map(|name| {
        let cause = finding.named(kind, name);
        let is_member = finding
            .name()
            .is_some_and(|whole| whole.contains(['>', '.']));
        if is_member { cause.within(None) } else { cause }
    });
    // The driver can change only its use of the macro, not the call inside. Without the line, the
    // macro may as well be an argument.
    match finding.kernel_macro(context) {
        Some((_, Some(site))) => Some(Cause::at(kind, site).suspecting(inner)),
        _ => inner,
    }
}

pub fn count<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let complaint = finding.complaint();
    let call = call_in(finding);
    let kind = match finding.sort() {
        Sort::TooManyArguments | Sort::TooFewArguments => Kind::ArgCount,
        _ => Kind::MacroArgs,
    };
    let mut cause = of_callee(kind, finding, call, context)?;
    // A function that the driver defines, under a name that has become a macro.
    if kind == Kind::MacroArgs && call.is_some_and(|call| names_definition(call.callee)) {
        cause.kind = Kind::Redefinition;
        return Some(cause);
    }
    let written = call
        .filter(|call| call.is_closed())
        .map(|call| call.arguments().len() as u32);
    let given = complaint.given.or(written);
    let unordered = complaint.counts.zip(given);
    let other =
        unordered.map(|((first, second), given)| if given == first { second } else { first });
    let details = &mut cause.details;
    (details.given_arguments, details.expected_arguments) = (given, complaint.wanted.or(other));
    details.arity = match finding.sort() {
        Sort::TooManyArguments | Sort::TooManyMacroArguments => Some(Arity::TooMany),
        Sort::TooFewArguments | Sort::TooFewMacroArguments => Some(Arity::TooFew),
        _ => other.map(|wanted| {
            if given > Some(wanted) {
                Arity::TooMany
            } else {
                Arity::TooFew
            }
        }),
    };
    Some(cause)
}

pub fn argument_type<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let mut cause = of_callee(Kind::ArgType, finding, call_in(finding), context)?;
    let Some((call, position, argument)) = call_of(finding) else {
        cause.details.argument = finding
            .complaint()
            .position
            .filter(|_| cause.details.suspect.is_none());
        return Some(cause);
    };
    cause.details.argument = Some(position);
    cause.details.given_arguments = call.is_closed().then(|| call.arguments().len() as u32);
    let operand = Operand::ending_at(argument.last);
    if let Some(Operand::Name(name)) = operand {
        cause.details.value = Some(name.text().to_owned());
    }
    let Some(passed) = operand.and_then(|operand| of_operand(operand, context)) else {
        return Some(cause);
    };
    // No kernel changes the driver's own function, and a parameter rarely loses its `const`.
    let option = finding.diagnostic.option.as_deref();
    let became_const = option.is_some_and(|option| option.ends_with("-qualifiers"));
    Some(if context.defines(call.callee) {
        passed
    } else if became_const {
        passed.suspecting(Some(cause))
    } else {
        cause.suspecting(Some(passed))
    })
}
