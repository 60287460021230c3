//! Finds the places in the driver that the log does not name.

use std::collections::BTreeMap;

use prequel_syntax::{ItemKind, Version, decode, lexer};
use rustc_hash::FxHashMap;

use crate::code::{CodeFile, DriverWord, compiled_uses};
use crate::{Issue, Kind, Location, Sources};

/// A folder with more C files than this is a kernel tree, where a name is used by everyone.
const MAX_SEARCHED_FILES: usize = 5000;

/// The other uses of an unknown name, in the files where the compiler reported it.
pub fn unreported<'a>(
    name: &str,
    reported: impl Iterator<Item = DriverWord<'a>>,
    kernel: Option<Version>,
) -> Vec<Location> {
    let uses = in_same_files(name, reported.filter(|site| site.is(name)), kernel);
    // Another function may have a variable of its own by that name.
    let is_plain = name.starts_with(char::is_lowercase);
    let is_kernels = |site: &DriverWord<'_>| !is_plain || site.precedes(&["("]) || !site.is_local();
    uses.filter(is_kernels).map(DriverWord::location).collect()
}

/// Each `struct tag` in the files where the compiler complained of that struct.
pub fn of_tag<'a>(
    tag: &str,
    reported: impl Iterator<Item = DriverWord<'a>>,
    kernel: Option<Version>,
) -> Vec<Location> {
    let uses = in_same_files(tag, reported, kernel).filter(|site| site.follows(&["struct"]));
    uses.map(DriverWord::location).collect()
}

fn in_same_files<'a>(
    name: &str,
    reported: impl Iterator<Item = DriverWord<'a>>,
    kernel: Option<Version>,
) -> impl Iterator<Item = DriverWord<'a>> {
    let mut by_file = BTreeMap::<&str, (&CodeFile, Vec<usize>)>::new();
    for site in reported.filter(|site| site.file.is_whole) {
        let (_, offsets) = by_file
            .entry(&site.file.name)
            .or_insert((site.file, Vec::new()));
        offsets.push(site.offset());
    }
    let files = by_file.into_values();
    files.flat_map(move |(file, offsets)| compiled_uses(file, name, &offsets, kernel))
}

/// Searches the driver for the symbols of issues that have no place: those from modpost and the
/// linker, and those that a JSON log places only in a kernel header.
pub fn find_unplaced(issues: &mut [Issue], sources: &Sources, kernel: Option<Version>) {
    let is_wanted = |issue: &&mut Issue| {
        issue.locations.is_empty() && !matches!(issue.kind, Kind::BuildSetup | Kind::Other)
    };
    let wanted = issues.iter_mut().filter(is_wanted);
    let mut wanted: FxHashMap<Vec<u8>, &mut Issue> = wanted
        .filter_map(|issue| Some((issue.symbol.clone()?.into_bytes(), issue)))
        .collect();
    if wanted.is_empty() || sources.c_files().count() > MAX_SEARCHED_FILES {
        return;
    }
    for name in sources.c_files() {
        let text = sources.read(name).unwrap_or_default();
        let text = decode(&text);
        let mut symbols: Vec<_> = lexer::identifiers(&text)
            .filter(|word| wanted.contains_key(*word))
            .collect();
        symbols.sort_unstable();
        symbols.dedup();
        let Some(file) = symbols.first().and_then(|_| CodeFile::read(sources, name)) else {
            continue;
        };
        for symbol in symbols {
            if let Some(issue) = wanted.get_mut(symbol) {
                add_uses(issue, &file, kernel);
            }
        }
    }
}

fn add_uses(issue: &mut Issue, file: &CodeFile, kernel: Option<Version>) {
    let symbol = issue.symbol.clone().unwrap_or_default();
    let uses = compiled_uses(file, &symbol, &[], kernel);
    let defines = |site: &DriverWord<'_>| {
        site.item_kind() == ItemKind::Function && site.enclosers().next().is_none()
    };
    if issue.kind == Kind::ModpostUndefined && uses.iter().any(defines) {
        issue.kind = Kind::BuildSetup;
        issue.details.advice = Some(format!(
            "{symbol} is the driver's own, in {}, but was not linked in. List that object in the makefile, \
             check the conditions around it, or name the other module's Module.symvers in KBUILD_EXTRA_SYMBOLS.",
            file.name
        ));
    }
    issue
        .locations
        .extend(uses.into_iter().map(DriverWord::location));
    issue
        .locations
        .dedup_by(|left, right| left.line == right.line && left.file == right.file);
}
