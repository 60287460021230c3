//! Variables of the build files that the new kernel's Kbuild ignores.

use prequel_kernel::lost_variables;
use prequel_reduce::Kind;
use prequel_syntax::lexer;

use crate::complaint::{Cause, Complaint, Gravity, Proof};
use crate::forecast::Pair;

pub fn complaints(pair: &Pair<'_>) -> Vec<Complaint> {
    let lost = lost_variables(pair.old_kernel, pair.new.kernel);
    let mut found = Vec::new();
    for path in if lost.is_empty() {
        Vec::new()
    } else {
        pair.as_written.build_files()
    } {
        let text = pair.as_written.text(&path).unwrap_or_default();
        for (name, successor) in &lost {
            let advice = format!("This kernel's Kbuild ignores {name}: use {successor} in {path}.");
            found.extend(
                assignments(&text, name, successor)
                    .into_iter()
                    .map(|offset| {
                        let cause = Cause::new(Kind::BuildSetup, name, offset);
                        Complaint::new(
                            &path,
                            cause.with(|it| it.advice = Some(advice.clone())),
                            Proof::Given,
                        )
                    }),
            );
        }
    }
    if !found.is_empty() && !needs_dropped_options(pair) {
        found
            .iter_mut()
            .for_each(|it| it.gravity = Gravity::Warning);
    }
    found
}

/// Where a file sets a variable, unless it also passes that on to the successor.
fn assignments(text: &[u8], name: &str, successor: &str) -> Vec<usize> {
    let (mut offsets, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        if let Some(at) = memchr::memmem::find(line, name.as_bytes()) {
            match line[..at].trim_ascii() {
                b"" | b"export" | b"override" => offsets.push(start + at),
                before if before.starts_with(successor.as_bytes()) => return Vec::new(),
                _ => {}
            }
        }
        start += line.len();
    }
    offsets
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
