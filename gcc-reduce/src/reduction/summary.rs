//! One plain sentence for each issue. It holds for a backport as for a forward port.

use crate::{Arity, Details, Issue, Kind};

impl Issue {
    /// Writes the summary anew, from the other fields.
    pub fn summarize(&mut self) {
        self.summary = summary_of(self);
    }
}

fn summary_of(issue: &Issue) -> String {
    let details = &issue.details;
    let symbol = issue.symbol.as_deref().unwrap_or_default();
    let name = issue.name();
    let tagged = details
        .tag
        .as_ref()
        .map_or(name.clone(), |keyword| format!("{keyword} {symbol}"));
    let holder = issue
        .container
        .as_ref()
        .map_or("The struct".to_owned(), |tag| format!("struct {tag}"));
    let sentence = match issue.kind {
        Kind::UnknownFunction => format!("No function or macro {name} is declared"),
        Kind::UnknownIdentifier => format!("{name} is not declared"),
        Kind::UnknownType => format!("No type {name} is declared"),
        Kind::IncompleteType => match &details.expected_type {
            Some(other) => format!("{tagged} is not defined; the kernel has {other} in its place"),
            None => format!("{tagged} is not defined"),
        },
        Kind::UnknownField | Kind::UnknownMember => format!("{holder} has no member {symbol}"),
        Kind::ReadOnlyMember => format!("{name} is read-only"),
        Kind::CallbackType | Kind::FieldType => {
            format!("{name} has another type{}", types(details))
        }
        Kind::ArgCount | Kind::MacroArgs => match inner_callee(issue) {
            Some(inner) => format!("{name} now calls {inner} with other arguments"),
            None => arguments(&name, details),
        },
        Kind::ArgType => {
            let argument = details
                .argument
                .map_or("An argument".to_owned(), |position| {
                    format!("Argument {position}")
                });
            format!("{argument} of {name} has another type{}", types(details))
        }
        Kind::ReturnType if details.expected_type.as_deref() == Some("void") => {
            format!("{name} returns nothing, but the driver uses its result")
        }
        Kind::ReturnType => format!("{name} returns another type{}", types(details)),
        Kind::MissingHeader => format!("There is no header {name}"),
        Kind::MissingInclude => format!("{name} is in a header that the driver does not include"),
        Kind::Redefinition => format!("The driver defines {tagged}, and so does the kernel"),
        Kind::ModpostUndefined => format!("The kernel does not export {name}"),
        Kind::ModpostNamespace if details.reserved_for().is_some() => {
            let modules = details.reserved_for().unwrap_or_default();
            format!("{name} is exported only to {modules}")
        }
        Kind::ModpostNamespace => {
            let namespace = details.namespace.as_deref().unwrap_or_default();
            format!(
                "{name} is exported in the namespace {namespace}, which the module does not import"
            )
        }
        Kind::ModpostGplOnly => {
            format!("{name} is exported only to modules with a GPL-compatible licence")
        }
        Kind::BuildSetup if issue.is_in_kernel_header() => {
            "One of the kernel's own headers does not compile here, and the cause is not known"
                .to_owned()
        }
        Kind::BuildSetup => {
            format!("The cause is the build set-up ({name}), not the kernel's history")
        }
        Kind::Other => {
            let text = issue.messages.first().map_or("", |message| &message.text);
            // Only a running kernel's message has advice and no other kind.
            let lead = details
                .advice
                .as_ref()
                .map_or("Not understood", |_| "The kernel's log says");
            format!("{lead}: {}", text.trim_end_matches(['.', '!']))
        }
    };
    match &details.through_macro {
        Some(used) => format!("{sentence} (reached through {used})."),
        None => sentence + ".",
    }
}

/// The function whose call is wrong, if the issue names the macro that makes that call.
fn inner_callee(issue: &Issue) -> Option<&str> {
    let suspect = issue.details.suspect.as_ref()?;
    (suspect.kind == issue.kind && issue.details.given_arguments.is_none())
        .then_some(suspect.symbol.as_str())
}

fn types(details: &Details) -> String {
    match (&details.expected_type, &details.actual_type) {
        // A struct that is first named in a parameter list is a type of its own.
        (Some(kernel), Some(driver)) if kernel == driver => {
            format!(", though both are spelt {kernel}")
        }
        (Some(kernel), Some(driver)) => format!(": {kernel}, not {driver}"),
        (Some(kernel), None) => format!(": {kernel}"),
        _ => String::new(),
    }
}

fn arguments(name: &str, details: &Details) -> String {
    let count = |number: u32| format!("{number} argument{}", if number == 1 { "" } else { "s" });
    let comparison = match details.arity {
        Some(Arity::TooMany) => "fewer",
        Some(Arity::TooFew) => "more",
        None => return format!("{name} takes other arguments"),
    };
    match (details.expected_arguments, details.given_arguments) {
        (Some(wanted), Some(given)) => format!("{name} takes {}, not {given}", count(wanted)),
        (None, Some(given)) => format!("{name} takes {comparison} than the {} given", count(given)),
        _ => format!("{name} takes {comparison} arguments"),
    }
}
