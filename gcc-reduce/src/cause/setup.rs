//! Causes outside the C code: headers, exports, build files and the toolchain.

use super::{Cause, Context, Finding};
use crate::code::DriverWord;
use crate::complaint::{Phrase, Sort, is_identifier};
use crate::sources::{Sources, file_name};
use crate::{Kind, Severity};

/// Kbuild stopped reading this in Linux 6.15.
const OLD_FLAGS: &str = "EXTRA_CFLAGS";

/// Warnings about how the driver is written, which a stricter build turns into errors.
const STYLE_OPTIONS: [&str; 19] = [
    "missing-",
    "unused-function",
    "unused-variable",
    "unused-const",
    "unused-but",
    "unused-label",
    "date-time",
    "implicit-fallthrough",
    "vla",
    "declaration-after-statement",
    "strict-prototypes",
    "old-style-",
    "empty-body",
    "misleading-indentation",
    "frame-larger-than",
    "undef",
    "expansion-to-defined",
    "maybe-uninitialized",
    "unknown-warning-option",
];

fn advised<'a>(symbol: &str, site: Option<DriverWord<'a>>, advice: String) -> Cause<'a> {
    let mut cause = Cause::new(Kind::BuildSetup, symbol, site);
    cause.details.advice = Some(advice);
    cause
}

pub fn missing_header<'a>(finding: &Finding<'a>, context: &Context<'a>) -> Option<Cause<'a>> {
    let path = finding.name()?;
    let site = finding.sites().next();
    let is_quoted = site.is_some_and(|site| site.item().last.text().starts_with('"'));
    let is_own = match context.sources.root() {
        Some(_) => context.sources.providing(path).is_some(),
        None => is_quoted && !path.contains('/'),
    };
    Some(if is_own {
        own_header(path, site, context.sources)
    } else if finding.spots.is_empty() || path.starts_with("generated/") {
        let advice = format!(
            "The build cannot find {path}, and the driver is not to blame. Install the kernel's whole \
             headers package, or run `make modules_prepare` in its tree."
        );
        advised(path, site, advice)
    } else {
        Cause::new(Kind::MissingHeader, path, site)
    })
}

fn own_header<'a>(path: &str, site: Option<DriverWord<'a>>, sources: &Sources) -> Cause<'a> {
    let is_makefile = |file: &&str| {
        let name = file_name(file);
        name.starts_with("Makefile") || name.starts_with("Kbuild") || name.ends_with(".mk")
    };
    let sets_old_flags = |file: &&str| {
        let text = sources.read(file).unwrap_or_default();
        let has = |word: &str| memchr::memmem::find(&text, word.as_bytes()).is_some();
        has(OLD_FLAGS) && !has(&format!("ccflags-y += $({OLD_FLAGS})"))
    };
    let problem = format!("{path} is the driver's own header, but is not on the include path.");
    match sources.files().filter(is_makefile).find(sets_old_flags) {
        Some(makefile) => {
            let cure = format!(
                "Kbuild has ignored {OLD_FLAGS} since Linux 6.15: use ccflags-y in {makefile}."
            );
            advised(OLD_FLAGS, site, format!("{problem} {cure}"))
        }
        None => {
            let cure = format!(
                "Name its folder with `ccflags-y += -I$(src)/...`; Kbuild has ignored {OLD_FLAGS} since Linux 6.15."
            );
            advised(path, site, format!("{problem} {cure}"))
        }
    }
}

/// A message that says outright what is wrong with the set-up.
pub fn stated<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let site = finding.sites().next();
    let text = &finding.diagnostic.text;
    Some(match finding.sort() {
        Sort::ErrorDirective => {
            let advice =
                format!("A test in the code stops the build: {text}. Read the condition above it.");
            advised("#error", site, advice)
        }
        Sort::Dialect => {
            let advice = "The compiler's default edition of C is not the one that the code was written for. \
                          Name one, as in `ccflags-y += -std=gnu11`.";
            advised("-std", site, advice.to_owned())
        }
        _ => advised(finding.name()?, site, finding.complaint().advice.clone()?),
    })
}

/// A kernel's own message names where it noticed something, which need not be the cause.
pub fn fault<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let mut cause = Cause::new(Kind::Other, finding.name()?, None);
    cause.details.advice = finding.complaint().advice.clone();
    Some(cause)
}

pub fn export<'a>(finding: &Finding<'a>) -> Option<Cause<'a>> {
    let kind = match finding.sort() {
        Sort::Namespace => Kind::ModpostNamespace,
        Sort::GplOnly => Kind::ModpostGplOnly,
        _ => Kind::ModpostUndefined,
    };
    let mut cause = Cause::new(kind, finding.name()?, None);
    cause.details.namespace = finding.complaint().namespace.clone();
    cause.details.advice = cause.details.reserved_for().map(|modules| {
        format!(
            "The kernel keeps this export for {modules}, and no other module can import its namespace. \
             Use another interface, or do without it."
        )
    });
    Some(cause)
}

/// The cause of a message that has none of its own and that nothing explains. None if it is a
/// harmless warning.
pub fn last_resort<'a>(finding: &Finding<'a>, build_has_errors: bool) -> Option<Cause<'a>> {
    let diagnostic = finding.diagnostic;
    let site = finding.sites().next();
    let is_error = diagnostic.severity == Severity::Error;
    let is_style = |option: &&str| STYLE_OPTIONS.iter().any(|style| option.starts_with(style));
    if matches!(finding.sort(), Sort::Hint | Sort::NoSymvers) {
        return stated(finding).filter(|_| !build_has_errors);
    }
    let is_harmless = finding.sort().is_minor() || finding.sort() == Sort::Redefinition;
    if !is_error && (is_harmless || finding.spots.is_empty()) {
        return None;
    }
    if let Some(option) = diagnostic.option.as_deref().filter(is_style) {
        let advice = format!(
            "No interface changed: this build treats -W{option} as an error. Fix the code that it points at, \
             or add `ccflags-y += -Wno-error={option}`."
        );
        return Some(advised(&format!("-Werror={option}"), site, advice));
    }
    if finding.spots.is_empty() && diagnostic.place.is_some() {
        let advice = "The kernel's own headers do not compile. Check that the compiler is the kernel's, that the \
                      headers are complete, and that the driver defines nothing before it includes them.";
        return Some(advised(
            crate::issue::KERNEL_HEADERS,
            None,
            advice.to_owned(),
        ));
    }
    let mut quoted = Phrase::new(&diagnostic.text).quoted.into_iter();
    let guess =
        quoted.find(|name| is_identifier(name) && !prequel_syntax::is_keyword(name.as_bytes()));
    Some(Cause {
        symbol: guess,
        ..Cause::new(Kind::Other, "", site)
    })
}
