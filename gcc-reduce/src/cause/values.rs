//! Values of the wrong type. The compiler blames the use; the cause is a declaration on one side.

use prequel_syntax::DeclarationKind;

use super::calls::through_macro;
use super::members::{assigned_name, of_member};
use super::{Cause, Context, Finding};
use crate::Kind;
use crate::code::{Assignment, Call, DriverWord, Operand};
use crate::complaint::{Phrase, Remark, is_identifier, remark};

/// The cause if the operand's declaration changed. None for what the driver declares itself.
pub fn of_operand<'a>(operand: Operand<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let cause = match operand {
        Operand::Call(callee) if callee.is_member() => {
            of_member(Kind::ReturnType, callee, None, context)
        }
        Operand::Call(callee) if !context.defines(callee) => Cause::at(Kind::ReturnType, callee),
        Operand::Member(member) => of_member(Kind::FieldType, member, None, context),
        _ => return None,
    };
    let is_value = true;
    (!context.owns(&cause)).then_some(Cause { is_value, ..cause })
}

pub fn mismatch<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    if finding.complaint().actual.as_deref() == Some("void") {
        return void_value(finding, context);
    }
    let path = finding
        .diagnostic
        .notes
        .iter()
        .find_map(|note| match remark(note) {
            Remark::Initializing(path) => Some(path),
            _ => None,
        });
    let path = path.as_deref().map(member_path).unwrap_or_default();
    if let [_, .., member] = path[..] {
        return Some(initialized(finding, member, &path, context));
    }
    let hidden_in = finding.kernel_macro(context);
    let written = finding.sites().find_map(|site| {
        let assignment = Assignment::around(site).or_else(|| returned(site))?;
        // What goes on inside a macro is not the assignment of its result.
        let value = assignment.value_operand().map(Operand::site);
        let is_outside = hidden_in.as_ref().is_none_or(|(_, at)| *at == value);
        is_outside.then(|| assigned(finding, assignment, context))?
    });
    written.or_else(|| through_macro(Kind::ArgType, finding, context))
}

/// The names in `table[2].<anonymous>.remove`.
fn member_path(path: &str) -> Vec<&str> {
    let parts = path
        .split('.')
        .map(|part| part.split('[').next().unwrap_or(part));
    let named = |(index, part): &(usize, &str)| *index == 0 || is_identifier(part);
    parts
        .enumerate()
        .filter(named)
        .map(|(_, part)| part)
        .collect()
}

fn returned(site: DriverWord<'_>) -> Option<Assignment<'_>> {
    let clause = site.clause();
    let value = clause.nearest("return", site)?.next()?.to(clause.last);
    Some(Assignment {
        target: None,
        value: Some(value),
    })
}

fn member_kind<'a>(
    finding: &Finding<'a>,
    value: Option<DriverWord<'a>>,
    context: &Context<'a>,
) -> Kind {
    let is_function = |name: DriverWord<'a>| {
        context
            .types
            .is_own(name.file, name.text(), &[DeclarationKind::Function])
    };
    let names_function = value.is_some_and(|name| is_function(name) && !name.precedes(&["("]));
    if finding.complaint().of_function || names_function {
        Kind::CallbackType
    } else {
        Kind::FieldType
    }
}

/// gcc names the member, even if the driver fills it by position or through a macro.
fn initialized<'a>(
    finding: &Finding<'a>,
    member: &str,
    path: &[&str],
    context: &Context<'a>,
) -> Cause<'a> {
    let types = &context.types;
    let designator = finding.spelling(member).filter(|site| site.is_designator());
    let value = finding
        .sites()
        .next()
        .filter(|site| Some(*site) != designator);
    let assigned = designator
        .and_then(Assignment::around)
        .and_then(Assignment::value_operand);
    let value = assigned
        .map(Operand::site)
        .or(value)
        .filter(|site| site.is_name());
    let along_path = || {
        let variable = finding
            .sites()
            .find_map(|site| site.statement().nearest(path[0], site))?;
        let tag = variable
            .leftwards()
            .find(|word| word.follows(&["struct", "union"]));
        let tag = tag.filter(|tag| variable.statement().contains(*tag))?;
        types.container_along(tag.text(), &path[1..])
    };
    let container = designator
        .and_then(|site| types.container(site))
        .or_else(along_path);
    let container =
        container.or_else(|| types.only_container(member, finding.complaint().expected.as_deref()));
    let mut cause = finding
        .named(member_kind(finding, value, context), member)
        .within(container);
    cause.site = designator.or(cause.site).or(value);
    cause.details.value = value.map(|name| name.text().to_owned());
    // A driver may give one of the kernel's own functions, and that may be what changed.
    let is_callback = cause.kind == Kind::CallbackType && designator.is_some();
    let helper = value.filter(|name| is_callback && name.file.is_whole && !context.defines(*name));
    cause.suspecting(helper.map(|name| Cause::at(Kind::ArgType, name)))
}

fn assigned<'a>(
    finding: &Finding<'a>,
    assignment: Assignment<'a>,
    context: &Context<'a>,
) -> Option<Cause<'a>> {
    let operand = assignment.value_operand();
    let kind = member_kind(finding, operand.map(Operand::site), context);
    let value = operand.and_then(|operand| of_operand(operand, context));
    let mut target = match assignment.target {
        Some(Operand::Member(member)) => of_member(
            kind,
            member,
            finding.complaint().expected.as_deref(),
            context,
        ),
        Some(Operand::Name(global))
            if value.is_none()
                && (global.file.is_whole || kind == Kind::CallbackType)
                && !global.is_local() =>
        {
            Cause::at(kind, global)
        }
        _ => return value,
    };
    target.details.value = target.site.and_then(assigned_name);
    let is_designator = target.site.is_some_and(DriverWord::is_designator);
    Some(match value {
        Some(value) if context.owns(&target) => value,
        Some(value)
            if value.kind == Kind::ReturnType && kind != Kind::CallbackType && !is_designator =>
        {
            value.suspecting(Some(target))
        }
        value => target.suspecting(value),
    })
}

pub fn annotation<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let name = finding.name()?;
    let mut cause = Cause::new(Kind::FieldType, name, finding.sites().next());
    cause.details.advice = Some(format!(
        "The compiler now checks {name}. Add it to each variable and member that holds such a pointer."
    ));
    Some(cause)
}

pub fn void_value<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let mut cause = finding.sites().find_map(|site| {
        let assignment = || {
            Assignment::around(site)
                .or_else(|| returned(site))?
                .value_operand()
        };
        let after = || {
            site.to(site.clause().last)
                .words()
                .find_map(Call::of)
                .map(|call| Operand::Call(call.callee))
        };
        let is_call = |operand: &Operand<'_>| matches!(operand, Operand::Call(_));
        let call = Operand::starting_at(site)
            .filter(is_call)
            .or_else(|| assignment().filter(is_call));
        of_operand(call.or_else(after)?, context)
    })?;
    cause.details.expected_type = Some("void".to_owned());
    Some(cause)
}

/// An operator that no longer suits its operand: `.` on what is now a pointer, `++` on an atomic.
pub fn misuse<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    if finding.complaint().actual.as_deref() == Some("void") {
        return void_value(finding, context);
    }
    if finding.kernel_macro(context).is_some() {
        return through_macro(Kind::ArgType, finding, context);
    }
    finding.sites().find_map(|site| {
        let accessed = finding
            .name()
            .and_then(|name| site.clause().nearest(name, site));
        let accessed = accessed.or(Some(site).filter(|site| site.is_member()));
        let operator = accessed.and_then(DriverWord::previous).unwrap_or(site);
        let left = operator.previous().filter(|_| !operator.is_identifier());
        let left = left
            .and_then(Operand::ending_at)
            .and_then(|operand| of_operand(operand, context));
        let right = || {
            let is_access = operator.is_any(&[".", "->", "["]);
            let first = if operator.is_identifier() {
                operator
            } else {
                operator.next()?
            };
            of_operand(Operand::starting_at(first).filter(|_| !is_access)?, context)
        };
        let side = usize::from(left.is_none());
        let mut cause = left.or_else(right)?;
        // Only the complaint about a binary operator quotes two types, one for each operand.
        let mut types = Phrase::new(&finding.diagnostic.text).quoted;
        if types.len() == 2 && accessed.is_none() && !operator.is_any(&[".", "->"]) {
            cause.details.expected_type = Some(types.swap_remove(side));
        }
        Some(cause)
    })
}
