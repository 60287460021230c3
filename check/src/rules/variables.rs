//! Variables of the build files that the new kernel's Kbuild ignores.

use prequel_kernel::{Driver, Kernel, lost_variables};
use prequel_reduce::Kind;
use prequel_syntax::lexer;

use crate::complaint::{Cause, Complaint, Gravity, Proof};
use crate::forecast::Pair;

/// Each place that sets such a variable: the file, and the cause at its offset there.
pub fn settings(driver: &Driver, old: &Kernel<'_>, new: &Kernel<'_>) -> Vec<(String, Cause)> {
    let mut found = Vec::new();
    for (name, successor) in lost_variables(old, new) {
        let paths = driver
            .build_files()
            .into_iter()
            .chain(["dkms.conf".to_owned()]);
        let texts: Vec<_> = paths
            .filter_map(|path| Some((driver.text(&path)?, path)))
            .collect();
        if texts
            .iter()
            .any(|(text, _)| passes_on(text, &name, &successor))
        {
            continue;
        }
        for (text, path) in texts {
            let advice = format!("This kernel's Kbuild ignores {name}: use {successor} in {path}.");
            for offset in assignments(&text, &name) {
                let cause = Cause::new(Kind::BuildSetup, &name, offset);
                found.push((
                    path.clone(),
                    cause.with(|it| it.advice = Some(advice.clone())),
                ));
            }
        }
    }
    found
}

pub fn complaints(pair: &Pair<'_>) -> Vec<Complaint> {
    let settings = settings(pair.as_written, pair.old_kernel, pair.new.kernel).into_iter();
    let mut found: Vec<_> = settings
        .map(|(path, cause)| Complaint::new(&path, cause, Proof::Given))
        .collect();
    if !found.is_empty() && !needs_dropped_options(pair) {
        found
            .iter_mut()
            .for_each(|it| it.gravity = Gravity::Warning);
    }
    found
}

/// What stands before each mention of a name on its line, with the mention's offset.
fn mentions<'t>(text: &'t [u8], name: &'t str) -> impl Iterator<Item = (&'t [u8], usize)> {
    let all = memchr::memmem::find_iter(text, name.as_bytes());
    all.map(|at| {
        (
            text[..at]
                .rsplit(|byte| *byte == b'\n')
                .next()
                .unwrap_or_default(),
            at,
        )
    })
    .filter(|(before, _)| {
        !before.contains(&b'#') && !before.last().is_some_and(|it| lexer::is_name_byte(*it))
    })
}

/// Where a file sets a variable, in a line of its own or on a command line.
fn assignments(text: &[u8], name: &str) -> Vec<usize> {
    let is_set = |at: &usize| {
        let rest = text[at + name.len()..].trim_ascii_start();
        matches!(rest, [b'=', ..] | [b':' | b'+' | b'?', b'=', ..])
    };
    mentions(text, name)
        .map(|(_, at)| at)
        .filter(is_set)
        .collect()
}

fn passes_on(text: &[u8], name: &str, successor: &str) -> bool {
    mentions(text, name).any(|(before, _)| before.trim_ascii().starts_with(successor.as_bytes()))
}

/// Whether, without them, a header is not found, an `#error` is read, or code lacks a macro.
fn needs_dropped_options(pair: &Pair<'_>) -> bool {
    let (with, without) = (&pair.new.view, pair.as_written.view(pair.new.kernel));
    let stops = |unit: &String| {
        without.missing(unit).len() > with.missing(unit).len()
            || without.errors(unit).len() > with.errors(unit).len()
    };
    let lacks_macro = |path: &String| {
        let (live, units) = (
            without.live(path).unwrap_or_default(),
            without.units_of(path),
        );
        let is_lost = |name: &str| {
            units.iter().any(|it| {
                with.is_macro(it, name) && without.meaning(it, name).is_defined() == Some(false)
            })
        };
        lexer::identifiers(&live).any(|name| str::from_utf8(name).is_ok_and(is_lost))
    };
    without.units().iter().any(stops) || without.files().iter().any(lacks_macro)
}
