//! Messages about something that depends on what another error broke.
//!
//! Each rule gives the entry that explains the case.

use super::explain::Case;
use crate::Kind;
use crate::cause::call_of;
use crate::code::{Call, DriverWord, Span};
use crate::complaint::{Sort, tag_in};

/// A file with more unknown macros than this is searched only so far.
const MAX_DECLARERS: usize = 256;

/// Without the kernel's `Module.symvers`, modpost finds nothing exported.
pub fn no_symbol_table(case: &Case<'_, '_>) -> Option<usize> {
    case.damage
        .no_symbol_table
        .filter(|_| case.is(&[Sort::UndefinedExport]))
}

/// The kernel gives its reason for refusing a symbol, and then calls the symbol unknown.
pub fn refused_symbol(case: &Case<'_, '_>) -> Option<usize> {
    let previous = case.index.checked_sub(1)?;
    let is_reason = matches!(
        case.entries[previous].finding.sort(),
        Sort::Namespace | Sort::Setup
    );
    (case.is(&[Sort::RefusedSymbol]) && is_reason).then_some(previous)
}

/// A struct that is incomplete has no members, and equals no other of its name.
pub fn incomplete_type(case: &Case<'_, '_>) -> Option<usize> {
    let complaint = case.finding.complaint();
    let roots = |tag: &str| case.damage.tags.get(tag);
    let first_root = |tag: &str| Some(roots(tag)?.first()?.0);
    let mut names = case.finding.sites().flat_map(|site| site.clause().names());
    match case.finding.sort() {
        Sort::NoMember | Sort::NoField => {
            let file = case
                .finding
                .spots
                .last()
                .map(|spot| spot.file.name.as_str());
            let roots = roots(case.entry.cause.as_ref()?.container.as_ref()?)?;
            let in_file = roots.iter().find(|(_, other)| *other == file);
            in_file.map(|(root, _)| *root)
        }
        Sort::Mismatch | Sort::ArgumentType if complaint.expected == complaint.actual => {
            let mut tags = complaint
                .expected
                .as_ref()?
                .split([',', '('])
                .filter_map(tag_in);
            tags.find_map(|(_, tag)| first_root(tag))
        }
        // The driver keeps the result in a pointer to a struct that is gone.
        Sort::Mismatch if case.entry.has_kind(&[Kind::ReturnType]) => {
            first_root(tag_in(complaint.expected.as_ref()?)?.1)
        }
        Sort::Redefinition if case.entry.cause.is_none() => {
            names.find_map(|name| first_root(name.text()))
        }
        // `sizeof(variable)`, where it is the variable's declaration that needs the change.
        Sort::Incomplete if !case.entry.is_spelt() => {
            names.find_map(|name| case.damage.declaring(name.text(), Some(name)))
        }
        _ => None,
    }
}

/// Two types differ only in a struct that the kernel has under another name.
pub fn renamed_struct(case: &Case<'_, '_>) -> Option<usize> {
    let (old, _) = case.finding.complaint().swapped_tag()?;
    let (root, _) = case.damage.tags.get(old)?.first()?;
    case.damage.undeclared_tags.contains(old).then_some(*root)
}

/// The compiler does not count an argument that it could not parse.
pub fn unread_argument(case: &Case<'_, '_>) -> Option<usize> {
    case.near(|other| {
        case.is(&[Sort::TooFewArguments])
            && other.finding.sort() == Sort::Syntax
            && case.comes_after(other)
            && case.is_within(other, DriverWord::clause)
    })
}

/// A name is unknown because the code that declares it did not compile.
pub fn lost_declaration(case: &Case<'_, '_>) -> Option<usize> {
    let name = case.finding.name()?;
    let site = case.finding.spelling(name);
    let spoilt = || case.damage.declaring(name, site);
    let declared_elsewhere = || {
        spoilt()
            .or_else(|| pasted_by_macro(case, site?))
            .or_else(|| skipped_by_parser(case, site?))
    };
    match case.finding.sort() {
        Sort::NoMember => spoilt(),
        Sort::ImplicitFunction | Sort::UnknownType => declared_elsewhere(),
        Sort::Undeclared => declared_elsewhere().or_else(|| taken_by_macro(case, name, site)),
        _ => None,
    }
}

/// A broken macro would have declared the name, or read it as that of a member.
fn taken_by_macro(case: &Case<'_, '_>, name: &str, site: Option<DriverWord<'_>>) -> Option<usize> {
    if let Some(root) = case.damage.taking(name) {
        return Some(root);
    }
    if !name.contains(char::is_lowercase) {
        return None;
    }
    let kinds = [Kind::UnknownFunction, Kind::MacroArgs];
    let Some(site) = site else {
        return case.near(|other| other.has_kind(&kinds) && case.is_on_line_of(other));
    };
    // gcc reports an unknown macro at its first use only.
    let call = Call::around(site)
        .next()
        .filter(|_| site.follows(&["(", ","]) && site.precedes(&[")", ","]))?;
    let root = *case.damage.names.get(call.callee.text())?;
    case.entries[root].has_kind(&kinds).then_some(root)
}

/// `DEVICE_ATTR_RO(speed)` declares `dev_attr_speed`. Other macros declare names of their own
/// choosing, for a member that went when they did.
fn pasted_by_macro(case: &Case<'_, '_>, name: DriverWord<'_>) -> Option<usize> {
    let declarers = case.damage.declarers.iter().take(MAX_DECLARERS);
    let mut earlier = declarers.filter(|(_, call)| call.callee.is_before(name));
    let pasted = earlier.clone().find(|(_, call)| {
        let stem = call
            .arguments()
            .first()
            .and_then(|argument| argument.lone_name());
        stem.is_some_and(|stem| {
            let (name, stem) = (name.text(), stem.text());
            name.ends_with(&format!("_{stem}")) || name.starts_with(&format!("{stem}_"))
        })
    });
    let fills_unknown_field = || {
        let is_variable = case.is(&[Sort::Undeclared]) && name.text().contains(char::is_lowercase);
        let field = case.near(|other| {
            other.has_kind(&[Kind::UnknownField]) && case.is_within(other, DriverWord::clause)
        });
        is_variable && field.is_some()
    };
    let declarer = pasted.or_else(|| earlier.next().filter(|_| fills_unknown_field()));
    declarer.map(|(root, _)| *root)
}

/// The driver defines the name, in code that the compiler passed over after a syntax error.
fn skipped_by_parser(case: &Case<'_, '_>, name: DriverWord<'_>) -> Option<usize> {
    let errors = &case.damage.top_level_syntax_errors;
    let mut earlier = errors.iter().filter(|(_, error)| error.is_before(name));
    earlier.find_map(|(root, error)| {
        let mut skipped = error.through_to_semicolon();
        skipped
            .any(|word| word.is(name.text()) && word != name)
            .then_some(*root)
    })
}

/// An expression with an error in it has no type, or `int`.
pub fn broken_operand<'a>(case: &Case<'_, 'a>) -> Option<usize> {
    let is_syntax = case.is(&[Sort::Syntax]);
    if case.entry.is_firm() && !is_syntax || case.is(&[Sort::Unused]) {
        return None;
    }
    let spans = operands(case);
    let inside = case.near(|other| {
        let is_inside = match other.finding.sites().next() {
            Some(_) if !spans.is_empty() => other
                .finding
                .sites()
                .any(|site| spans.iter().any(|span| span.contains(site))),
            _ => case.is_on_line_of(other),
        };
        let is_cause = !is_syntax || case.comes_after(other);
        is_inside && is_cause && other.is_firm() && !case.names_the_same(other)
    });
    let own = case
        .entry
        .cause
        .as_ref()
        .and_then(|cause| cause.symbol.as_deref());
    let broken = |name: DriverWord<'a>| {
        let is_other = !name.is_member() && own != Some(name.text());
        let unknown = case
            .damage
            .names
            .get(name.text())
            .copied()
            .filter(|_| is_other);
        let root = unknown.or_else(|| case.damage.declaring(name.text(), Some(name)));
        root.filter(|root| *root < case.index)
    };
    let named = || spans.iter().flat_map(|span| span.names()).find_map(broken);
    inside.or_else(named).or_else(|| {
        // Lacking the line, a stray `int` is taken for the result of an unknown function.
        let is_int = spans.is_empty() && case.finding.complaint().actual.as_deref() == Some("int");
        case.near(|other| {
            is_int && other.finding.sort() == Sort::ImplicitFunction && case.comes_after(other)
        })
    })
}

/// Another message has already blamed the other side of this mismatch.
pub fn blamed_elsewhere(case: &Case<'_, '_>) -> Option<usize> {
    let cause = case
        .entry
        .cause
        .as_ref()
        .filter(|cause| cause.kind == Kind::ArgType)?;
    let suspect = cause.details.suspect.clone()?;
    case.damage
        .retyped
        .get(&(suspect.symbol, suspect.container))
        .copied()
}

/// The code whose type the message is about.
fn operands<'a>(case: &Case<'_, 'a>) -> Vec<Span<'a>> {
    if case.is(&[Sort::ArgumentType])
        && let Some((.., argument)) = call_of(case.finding)
    {
        return vec![argument];
    }
    // "Expected ';'" points just past the statement.
    let past = case.finding.sites().filter(|_| case.is(&[Sort::Syntax]));
    let sites = case.finding.sites().chain(
        past.filter_map(DriverWord::previous)
            .filter(|word| !word.is(";")),
    );
    sites.map(DriverWord::clause).collect()
}

/// A macro could not declare its own variable, since the value for it has an error.
pub fn lost_temporary(case: &Case<'_, '_>) -> Option<usize> {
    let is_reserved = case.finding.name()?.starts_with("__");
    let is_hidden = case.entry.cause.as_ref()?.details.through_macro.is_some();
    if !(case.is(&[Sort::Undeclared]) && is_reserved && is_hidden) {
        return None;
    }
    case.near(|other| {
        other.is_firm()
            && !other
                .finding
                .name()
                .is_some_and(|name| name.starts_with("__"))
            && case.is_within(other, DriverWord::statement)
    })
}
