//! Finds the kernel's functions that a driver names in a string, and that have changed.
//!
//! A probe reads arguments by their position, and a look-up calls through a pointer of the driver's
//! own type, so no compiler sees that this now gets another argument:
//!
//! ```c
//! static struct kprobe watch = { .symbol_name = "vfs_create" };
//! ```

use std::collections::BTreeMap;

use prequel_fix::{Api, Trouble, mentions};
use prequel_kernel::Kernel;
use prequel_reduce::{Issue, Kind, Location};
use prequel_syntax::{DeclarationKind, TokenKind, lexer};

use super::places::{LiveCode, may_mention};
use super::{Cause, Diagnoser, Diagnosis};

const LOOK_UPS: &str = include_str!("../../data/look-ups.txt");

pub fn find(Diagnoser { driver, old, new }: Diagnoser) -> Vec<Diagnosis> {
    let look_ups: Vec<&str> = LOOK_UPS
        .lines()
        .filter(|line| !line.starts_with('#'))
        .collect();
    if !may_mention(driver, &look_ups) {
        return Vec::new();
    }
    // A name that only the new kernel's code has was written for that kernel.
    let before = LiveCode::of(driver, old);
    let strings = LiveCode::of(driver, new).words("\"", |path, word| {
        word.kind == TokenKind::String
            && before
                .file(path)
                .is_some_and(|was| was[word.start..].starts_with(word.text))
    });
    let mut places: BTreeMap<String, Vec<Location>> = BTreeMap::new();
    for (string, place) in strings {
        let name = string.trim_matches('"');
        if name.bytes().all(lexer::is_name_byte) {
            places.entry(name.to_owned()).or_default().push(place);
        }
    }
    let diagnosis = |(name, locations): (String, Vec<Location>)| {
        let (api, was) = (Api::Name(name.clone()), calling_form(&name, old)?);
        let change = match calling_form(&name, new) {
            Some(now) if now == was => return None,
            Some(_) => "has other parameters or another result now",
            None => "is no longer a function of the kernel",
        };
        let summary = format!("{name}, which the driver names in a string, {change}.");
        let issue = Issue {
            locations,
            ..Issue::new(Kind::Other, &name, summary)
        };
        let trouble = Trouble::Unreported;
        Some(Diagnosis::new(issue, Some(Cause { api, trouble })))
    };
    places.into_iter().filter_map(diagnosis).collect()
}

/// The signature of a function that has a symbol. A `const` changes no register.
fn calling_form(name: &str, kernel: &Kernel) -> Option<String> {
    let mut found = kernel.declared(name).into_iter().map(|it| it.declaration);
    let function = found.find(|it| {
        it.kind == DeclarationKind::Function && !mentions(it.text.as_bytes(), "static")
    })?;
    Some(function.signature().replace("const ", ""))
}
