//! Calls whose arguments no longer fit the function or macro.

use super::members::of_member;
use super::values::of_operand;
use super::{Cause, Context, Finding};
use crate::code::{Call, Operand, Span, compiled_argument_count};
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
    // The driver can change only its use of a macro, not the call inside.
    match through_macro(kind, finding, context) {
        Some(outer) if outer.details.suspect.is_some() => Some(outer),
        Some(outer) if outer.site.is_some() => Some(outer.suspecting(inner)),
        _ => inner,
    }
}

/// The cause if what went wrong is inside a kernel macro, with the argument that it came from.
pub fn through_macro<'a>(
    kind: Kind,
    finding: &Finding<'a>,
    context: &Context<'a>,
) -> Option<Cause<'a>> {
    // JSON and SARIF do not list macros, but point at the argument that was expanded.
    let (name, site) = finding.kernel_macro(context).or_else(|| {
        let site = finding
            .sites()
            .next_back()
            .filter(|_| finding.macros().is_empty())?;
        let call = Call::around(site)
            .next()
            .or(Call::of(site))
            .filter(|call| !context.defines(call.callee))?;
        Some((call.callee.text().to_owned(), Some(call.callee)))
    })?;
    let cause = Cause::new(kind, &name, site);
    let arguments = site
        .and_then(Call::of)
        .map(Call::arguments)
        .unwrap_or_default();
    let mut arguments = (1..).zip(arguments);
    let Some((position, argument)) =
        arguments.find(|(_, span)| finding.sites().any(|site| span.contains(site)))
    else {
        return Some(cause);
    };
    let passed = Operand::ending_at(argument.last).and_then(|operand| of_operand(operand, context));
    Some(with_argument(cause, position, argument).suspecting(passed))
}

fn with_argument<'a>(mut cause: Cause<'a>, position: u32, argument: Span<'a>) -> Cause<'a> {
    cause.details.argument = Some(position);
    if let Some(Operand::Name(name)) = Operand::ending_at(argument.last) {
        cause.details.value = Some(name.text().to_owned());
    }
    cause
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
    if kind == Kind::MacroArgs && call.is_some_and(|call| call.callee.names_function()) {
        cause.kind = Kind::Redefinition;
        return Some(cause);
    }
    let written = call.and_then(|call| compiled_argument_count(call, context.kernel));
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
        if cause.symbol.as_deref() == callee_name(finding) {
            cause.details.argument = finding.complaint().position;
        }
        return Some(cause);
    };
    cause.details.given_arguments = compiled_argument_count(call, context.kernel);
    let cause = with_argument(cause, position, argument);
    let Some(passed) =
        Operand::ending_at(argument.last).and_then(|operand| of_operand(operand, context))
    else {
        return Some(cause);
    };
    // No kernel changes the driver's own function, and a parameter rarely loses its `const`.
    let option = finding.diagnostic.option.as_deref();
    let became_const = option.is_some_and(|option| option.ends_with("-qualifiers"))
        || finding.diagnostic.text.ends_with("discards qualifiers");
    Some(if context.defines(call.callee) {
        passed
    } else if became_const {
        passed.suspecting(Some(cause))
    } else {
        cause.suspecting(Some(passed))
    })
}
