//! Messages that come of the compiler's confusion in one initialiser, function or header.
//!
//! Each rule gives the entry that explains the case.

use super::Entry;
use super::explain::Case;
use crate::code::{DriverWord, Span};
use crate::complaint::Sort;
use crate::{Kind, Severity};

/// gcc gives the value of an unknown member to the next one, and has no type for the initialiser
/// of an unknown struct or macro.
pub fn broken_initializer(case: &Case<'_, '_>) -> Option<usize> {
    if !case.is(&[
        Sort::Mismatch,
        Sort::Initializer,
        Sort::NoMember,
        Sort::NoField,
    ]) {
        return None;
    }
    let untyped = [
        Kind::UnknownType,
        Kind::IncompleteType,
        Kind::UnknownFunction,
        Kind::MacroArgs,
    ];
    case.near(|other| {
        if other.has_kind(&untyped) {
            other.site().is_some_and(heads_initializer)
                && case.is_within(other, DriverWord::statement)
        } else {
            is_unknown_field(other) && case.comes_after(other) && is_misplaced(case, other)
        }
    })
}

/// Without its line, gcc's message for an initialiser cannot be told from that for an access.
fn is_unknown_field(entry: &Entry<'_>) -> bool {
    entry.has_kind(&[Kind::UnknownField])
        || entry.has_kind(&[Kind::UnknownMember]) && entry.site().is_none()
}

fn heads_initializer(name: DriverWord<'_>) -> bool {
    let end = name.rightwards().find(|word| word.is_any(&["{", ";"]));
    end.is_some_and(DriverWord::opens_initializer)
        && !name.enclosers().any(DriverWord::opens_initializer)
}

/// Whether the case is in the unknown field's value, or in a later one that has no designator.
fn is_misplaced<'a>(case: &Case<'_, 'a>, unknown_field: &Entry<'a>) -> bool {
    let field = unknown_field.site().filter(|_| unknown_field.is_spelt());
    if case.is(&[Sort::NoMember, Sort::NoField]) {
        let is_nested = |site: DriverWord<'_>| {
            site.is_designator() && case.is_within(unknown_field, DriverWord::clause)
        };
        return field.is_some() && case.entry.site().is_some_and(is_nested);
    }
    let is_set_right = field
        .zip(case.finding.sites().next_back())
        .is_some_and(|(field, site)| {
            let mut between = field.rightwards().take_while(|word| !site.is_before(*word));
            between.any(|word| word.is(".") && word.follows(&[","]))
        });
    let leaves_list = field.is_some_and(|field| {
        let list = field
            .enclosers()
            .next()
            .map(|brace| brace.to(brace.group_end()));
        let is_closed = |list: &Span<'_>| list.first != list.last;
        list.filter(is_closed)
            .is_some_and(|list| !case.finding.sites().any(|site| list.contains(site)))
    });
    case.is_within(unknown_field, DriverWord::statement)
        && (case.is(&[Sort::Initializer]) || !is_set_right && !leaves_list)
}

/// After one syntax error, those that follow it say nothing new.
pub fn confused_parser(case: &Case<'_, '_>) -> Option<usize> {
    let is_confusion =
        |entry: &Entry<'_>| matches!(entry.finding.sort(), Sort::Syntax | Sort::ImplicitInt);
    let is_vague =
        case.entry.cause.is_none() && case.finding.diagnostic.severity == Severity::Error;
    if !is_confusion(case.entry) && !is_vague {
        return None;
    }
    let in_function = case.near(|other| {
        is_confusion(other)
            && case.comes_after(other)
            && case.is_in_function_of(other)
            && !case.names_the_same(other)
    });
    in_function.or_else(|| {
        let is_stray = is_confusion(case.entry) && case.entry.cause.is_none();
        let previous = case.index.checked_sub(1).filter(|_| is_stray)?;
        let other = &case.entries[previous];
        let derails = is_confusion(other)
            || other.explained_by.is_some()
            || other.has_kind(&[Kind::UnknownType, Kind::UnknownFunction]);
        (derails && other.finding.file() == case.finding.file()).then_some(previous)
    })
}

/// What only a rejected statement used is now unused.
pub fn left_unused(case: &Case<'_, '_>) -> Option<usize> {
    let name = case.finding.name().filter(|_| case.is(&[Sort::Unused]))?;
    let known = case
        .damage
        .mentioned
        .get(name)
        .or(case.damage.names.get(name));
    known.copied().or_else(|| {
        // A local variable may have been used in the body of a loop that was not read.
        let derails = |other: &Entry<'_>| other.finding.sort() == Sort::Syntax;
        case.near(|other| {
            case.is_on_line_of(other) || derails(other) && case.is_in_function_of(other)
        })
    })
}

/// A function that lost its `return`, or its loop.
pub fn broken_function(case: &Case<'_, '_>) -> Option<usize> {
    let option = case.finding.diagnostic.option.as_deref();
    let is_about_flow = matches!(
        option,
        Some("return-type" | "uninitialized" | "maybe-uninitialized")
    );
    let is_stray = case.is(&[Sort::Syntax]) && case.entry.cause.is_none();
    if !is_about_flow && !is_stray {
        return None;
    }
    let derails = |other: &Entry<'_>| {
        other.cause.is_some() || other.finding.sort() == Sort::Syntax && case.comes_after(other)
    };
    case.near(|other| derails(other) && case.is_in_function_of(other))
}

/// A kernel header that lacks a name goes on to misread its own code.
pub fn broken_header(case: &Case<'_, '_>) -> Option<usize> {
    let is_in_kernel = case.finding.spots.is_empty() && !case.entry.is_firm();
    let header = case.finding.file().filter(|_| is_in_kernel)?;
    let root = case.damage.kernel_headers.get(header).copied();
    root.filter(|root| *root < case.index)
}
