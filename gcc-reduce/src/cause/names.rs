//! Names that the target kernel lacks, or has taken for itself.

use super::{Cause, Context, Finding};
use crate::Kind;
use crate::code::{Call, DriverWord};
use crate::complaint::{Sort, is_identifier, tag_in};
use crate::log::LoggedPlace;

const TAG_KEYWORDS: [&str; 3] = ["struct", "union", "enum"];

pub fn unknown<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let name = finding.name()?;
    let site = finding.spelling(name);
    let macro_call = site.and_then(macro_taking);
    let kind = match finding.sort() {
        Sort::ImplicitFunction => Kind::UnknownFunction,
        // Clang calls a function undeclared where it has given up on the statement.
        Sort::Undeclared if site.is_some_and(|site| site.precedes(&["("])) => Kind::UnknownFunction,
        Sort::Undeclared if site.is_some_and(starts_declaration) => Kind::UnknownType,
        Sort::Undeclared => Kind::UnknownIdentifier,
        _ if macro_call.is_some() => {
            return macro_call.map(|call| Cause::at(Kind::UnknownFunction, call.callee));
        }
        _ if site.is_some_and(is_annotation) => Kind::UnknownIdentifier,
        _ => Kind::UnknownType,
    };
    Some(finding.named(kind, name))
}

fn starts_declaration(name: DriverWord<'_>) -> bool {
    let is_cast = name.precedes(&["*"]) && name.next().is_some_and(|star| star.precedes(&[")"]));
    let opens_statement = name.statement().first == name;
    is_cast
        || opens_statement
            && name
                .next()
                .is_some_and(|next| next.is_name() || next.is("*"))
}

/// An unknown macro at the top level reads as a prototype, and its arguments as types.
fn macro_taking(argument: DriverWord<'_>) -> Option<Call<'_>> {
    let call = Call::opening_statement(argument).filter(|call| call.callee.is_top_level())?;
    let mut arguments = call.arguments().into_iter();
    arguments
        .any(|span| span.lone_name() == Some(argument))
        .then_some(call)
}

/// `__devinit` in `static __devinit int probe(void)`.
fn is_annotation(name: DriverWord<'_>) -> bool {
    name.precedes(&[
        "int", "void", "struct", "long", "unsigned", "char", "static",
    ])
}

pub fn incomplete<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let quoted = finding.complaint().tag.as_deref();
    if let Some((keyword, name)) = quoted.and_then(tag_in) {
        let mut cause = tagged(finding.named(Kind::IncompleteType, name), keyword);
        // Reaching into the struct does not spell its name.
        cause.site = cause.site.or(finding.sites().next());
        return Some(cause);
    }
    if let Some(typedef) = quoted.map(|spelling| spelling.trim_start_matches("const ")) {
        let is_typedef = is_identifier(typedef) && typedef != "void";
        return is_typedef.then(|| finding.named(Kind::IncompleteType, typedef));
    }
    finding.sites().find_map(|site| match finding.name() {
        Some(variable) => declared_tag(site.clause().nearest(variable, site)?),
        None => dereferenced_tag(site, context).or_else(|| declared_tag(site.clause().last)),
    })
}

fn tagged<'a>(mut cause: Cause<'a>, keyword: &str) -> Cause<'a> {
    cause.details.tag = Some(keyword.to_owned());
    cause
}

fn declared_tag(variable: DriverWord<'_>) -> Option<Cause<'_>> {
    let mut before = [variable]
        .into_iter()
        .chain(variable.leftwards().take_while(|word| !word.is(";")));
    let tag = before.find(|word| word.is_name() && word.follows(&TAG_KEYWORDS))?;
    Some(tagged(
        Cause::at(Kind::IncompleteType, tag),
        tag.previous()?.text(),
    ))
}

/// Before version 5, gcc did not say which type it could not reach into.
fn dereferenced_tag<'a>(site: DriverWord<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let arrow = site.clause().nearest("->", site)?;
    let tag = context.types.container(arrow.next()?)?;
    Some(tagged(
        Cause::new(Kind::IncompleteType, &tag, Some(site)),
        "struct",
    ))
}

pub fn redefinition<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let at_site = || {
        finding
            .sites()
            .next()
            .filter(|site| site.is_name())
            .map(DriverWord::text)
    };
    let spelling = finding.name().or_else(at_site)?;
    // Two definitions that are both the kernel's, or both the driver's, are no change of interface.
    let in_driver = |place: &&LoggedPlace| {
        place.file.starts_with("<command") || context.code.file(place).is_some()
    };
    let places = || finding.diagnostic.places();
    // Some translations put the note at the wrong place, so only English ones are believed.
    let mut notes = finding.diagnostic.notes.iter();
    let has_two = notes.any(|note| note.text.contains("previous "));
    let own = places().filter(in_driver).count();
    if own == 0 && places().next().is_some() || has_two && own == places().count() {
        return None;
    }
    Some(match tag_in(spelling) {
        Some((keyword, name)) => tagged(finding.named(Kind::Redefinition, name), keyword),
        None => finding.named(Kind::Redefinition, spelling),
    })
}
