//! Syntax errors that are really about a macro: one that is gone, changed, or new.

use prequel_syntax::ItemKind;

use super::{Cause, Context, Finding};
use crate::Kind;
use crate::code::{Call, DriverWord};
use crate::complaint::{Phrase, Remark, remark};

/// `module_foo_driver(x);` reads as a prototype with no types once the macro is gone.
pub fn implicit_int<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let Some(site) = finding.sites().next() else {
        return Some(finding.named(Kind::UnknownFunction, finding.name()?));
    };
    let call = Call::opening_statement(site).filter(|call| !is_in_body(call.callee))?;
    // If the macro was expanded, it is something inside it that is unknown.
    match finding.name().filter(|name| !call.callee.is(name)) {
        Some(inner) if !finding.macros().is_empty() => {
            Some(finding.named(Kind::UnknownFunction, inner))
        }
        _ if !finding.macros().is_empty() => None,
        _ => Some(Cause::at(Kind::UnknownFunction, call.callee)),
    }
}

/// After a syntax error the compiler can leave a function early, and read its calls as prototypes.
fn is_in_body(name: DriverWord<'_>) -> bool {
    !name.is_top_level() && !name.follows(&["static"])
}

pub fn error<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    if let Some(clash) = clashing_macro(finding, context) {
        return Some(clash);
    }
    if let Some(name) = type_called_as_macro(finding) {
        return Some(Cause::at(Kind::UnknownFunction, name));
    }
    if let Some((name, site)) = finding.kernel_macro(context) {
        let is_defined = site.is_some_and(DriverWord::names_function);
        let kind = if is_defined {
            Kind::Redefinition
        } else {
            Kind::MacroArgs
        };
        return Some(Cause::new(kind, &name, site));
    }
    let site = finding.sites().next_back()?;
    let call = Call::opening_statement(site).filter(|call| !is_in_body(call.callee));
    let Some(Call { callee, .. }) = call.filter(|call| !context.defines(call.callee)) else {
        return annotation(site).map(|name| Cause::at(Kind::UnknownIdentifier, name));
    };
    // An unknown macro reads as a prototype, in whose parentheses no semicolon is ever expected.
    let tokens = Phrase::new(&finding.diagnostic.text).quoted;
    let quotes = |wanted: &str| tokens.iter().any(|token| token == wanted);
    let wants_semicolon = quotes(";") && !quotes(")");
    let is_inside = site == callee || Call::around(site).any(|call| call.callee == callee);
    let was_expanded = wants_semicolon && is_inside;
    Some(Cause::at(
        if was_expanded {
            Kind::MacroArgs
        } else {
            Kind::UnknownFunction
        },
        callee,
    ))
}

/// When a macro goes and a typedef of its name stays, the compiler finds a type where it wants a
/// value. That complaint quotes the name and nothing else.
fn type_called_as_macro<'a>(finding: &Finding<'a>) -> Option<DriverWord<'a>> {
    let [quoted] = &Phrase::new(&finding.diagnostic.text).quoted[..] else {
        return None;
    };
    let name = finding.sites().find(|site| site.is(quoted))?;
    let is_operand = name.previous().is_some_and(|before| {
        before.is("return") || !before.is_identifier() && !before.is_any(&[";", "{", "}"])
    });
    (is_operand && Call::of(name).is_some()).then_some(name)
}

/// A macro of the driver that was expanded in a kernel header, which has its own use for the name.
fn clashing_macro<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let definition = finding.spots.first()?.site?.item();
    let name = definition
        .first
        .next()
        .filter(|name| name.item_kind() == ItemKind::Define)?;
    let in_kernel = |place| context.code.file(place).is_none();
    let mut notes = finding.diagnostic.notes.iter();
    let clashes = notes.any(|note| match remark(note) {
        Remark::Expansion(expanded) => name.is(&expanded) && in_kernel(&note.place),
        Remark::ExpandedFrom(expanded) => {
            name.is(&expanded) && finding.diagnostic.place.as_ref().is_some_and(in_kernel)
        }
        _ => false,
    });
    clashes.then(|| Cause::at(Kind::Redefinition, name))
}

/// The unknown `__devinit` in `int __devinit probe(void)` or `int table[] __devinitdata = ...`.
fn annotation(site: DriverWord<'_>) -> Option<DriverWord<'_>> {
    let mut neighbours = [site.previous(), Some(site)].into_iter().flatten();
    let stands_between = |name: &DriverWord<'_>| {
        let is_marked = name.text().starts_with("__") || !name.text().contains(char::is_lowercase);
        let after_declarator = name
            .previous()
            .is_some_and(|word| word.is_name() || word.is_any(&["]", ")"]));
        let before_name = name.next().is_some_and(DriverWord::is_identifier);
        name.is_name()
            && is_marked
            && (before_name || after_declarator && name.text().starts_with("__"))
    };
    neighbours.find(stands_between)
}
