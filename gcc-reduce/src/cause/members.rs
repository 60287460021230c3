//! Members that are gone, or that can no longer be written.

use super::{Cause, Context, Finding};
use crate::Kind;
use crate::code::{Assignment, DriverWord, Operand};
use crate::complaint::{Sort, is_identifier, tag_in};

pub fn unknown<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let mut cause = finding.named(Kind::UnknownMember, finding.name()?);
    // A kernel's macro names only members that it knows, so it was given another struct. That the
    // driver spells the same name is chance.
    if cause.details.through_macro.is_none()
        && finding.is_in_header()
        && finding.kernel_macro(context).is_some()
    {
        return super::calls::through_macro(Kind::ArgType, finding, context);
    }
    let member = cause.site.filter(|site| site.is_member());
    let designator = member.filter(|site| site.is_designator());
    let is_declaration = |site: DriverWord<'_>| {
        site.is_top_level() || site.enclosers().any(DriverWord::opens_initializer)
    };
    let in_declaration =
        cause.details.through_macro.is_some() && cause.site.is_some_and(is_declaration);
    if finding.sort() == Sort::NoField || designator.is_some() || in_declaration {
        cause.kind = Kind::UnknownField;
    }
    cause.details.value = member.and_then(assigned_name);
    let quoted = finding.complaint().tag.as_deref().and_then(container_in);
    let container = quoted.or_else(|| context.types.container(member?));
    Some(cause.within(container))
}

/// The tag in `const struct device`, or a typedef's name.
fn container_in(spelling: &str) -> Option<String> {
    let typedef = spelling
        .rsplit(' ')
        .next()
        .filter(|name| is_identifier(name));
    tag_in(spelling)
        .map(|(_, tag)| tag)
        .or(typedef)
        .map(str::to_owned)
}

/// The name in `.member = name` or `x->member = &name`.
pub fn assigned_name(member: DriverWord<'_>) -> Option<String> {
    let assignment = Assignment::around(member.next().filter(|next| next.is("="))?)?;
    match assignment.value_operand()? {
        Operand::Name(name) => Some(name.text().to_owned()),
        _ => None,
    }
}

pub fn read_only<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let written = finding.sites().find_map(|site| match finding.name() {
        Some(name) => site.clause().nearest(name, site),
        None => match Assignment::around(site)?.target? {
            Operand::Member(member) => Some(member),
            _ => None,
        },
    });
    let Some(member) = written else {
        let name = finding.name()?;
        let container = context.types.only_container(name, None);
        return Some(finding.named(Kind::ReadOnlyMember, name).within(container));
    };
    let cause = of_member(Kind::ReadOnlyMember, member, None, context);
    if !finding.diagnostic.text.ends_with("read-only object") {
        return Some(cause);
    }
    // The member is as it was. What changed is the pointer that leads to it.
    let holder = member
        .previous()
        .and_then(DriverWord::previous)
        .and_then(Operand::ending_at);
    Some(match holder {
        Some(Operand::Member(holder)) => {
            of_member(Kind::FieldType, holder, None, context).suspecting(Some(cause))
        }
        _ => cause,
    })
}

/// A cause at a member, with its struct from the driver's types or else from the member's own.
pub fn of_member<'a>(
    kind: Kind,
    member: DriverWord<'a>,
    ty: Option<&str>,
    context: &Context<'a>,
) -> Cause<'a> {
    let types = &context.types;
    let container = types
        .container(member)
        .or_else(|| types.only_container(member.text(), ty));
    Cause::at(kind, member).within(container)
}
