//! What the user's own sources say: the headers they include, and the names around an issue.

use prequel_reduce::{Issue, Sources};
use prequel_syntax::{LineIndex, items, lexer};
use rustc_hash::FxHashSet;

use crate::includes::include_lines;

pub type Names = FxHashSet<String>;

/// How likely a header of the kernel is to be the one that the driver's compiler read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Public,
    OwnArchitecture,
    /// Beside some driver, with the name of a header that this one includes.
    Sibling,
    OtherArchitecture,
    Private,
}

pub struct Driver<'a> {
    pub sources: &'a Sources,
    pub architecture: &'static str,
    pub included_names: Names,
}

/// The names in the driver at the first place of an issue.
#[derive(Default)]
pub struct Surroundings {
    /// In the function or definition.
    pub item: Names,
    pub file: Names,
}

impl<'a> Driver<'a> {
    /// `kernel` is the version that the log names, which often ends in its architecture.
    pub fn new(sources: &'a Sources, issues: &[Issue], kernel: Option<&str>) -> Self {
        let places = issues.iter().flat_map(|issue| &issue.locations);
        let files: FxHashSet<_> = places.map(|place| place.file.as_str()).collect();
        let texts = files.into_iter().filter_map(|file| sources.read(file));
        let included = texts.flat_map(|text| include_lines(&text));
        Self {
            sources,
            architecture: architecture_of(kernel.unwrap_or_default()),
            included_names: included
                .map(|line| file_name(&line.name).to_owned())
                .collect(),
        }
    }

    pub fn visibility(&self, path: &str) -> Visibility {
        match architecture_in(path) {
            None if path.starts_with("include/") => Visibility::Public,
            Some(architecture) if architecture == self.architecture => Visibility::OwnArchitecture,
            Some(_) => Visibility::OtherArchitecture,
            None if path.starts_with("tools/") || path.starts_with("scripts/") => {
                Visibility::Private
            }
            None if self.included_names.contains(file_name(path)) => Visibility::Sibling,
            None => Visibility::Private,
        }
    }

    pub fn can_see(&self, path: &str) -> bool {
        self.visibility(path) <= Visibility::Sibling
    }

    /// Drops what is in headers that the driver cannot have read, unless there is nothing else.
    pub fn keep_visible<T>(&self, found: &mut Vec<T>, path: impl Fn(&T) -> &str) {
        let visibility = |item: &T| self.visibility(path(item));
        let best = found.iter().map(visibility).min();
        let worst_kept = best.max(Some(Visibility::Sibling));
        found.retain(|item| Some(visibility(item)) <= worst_kept);
    }

    /// A header relies on what was included before it, so it is judged by a file that includes it.
    pub fn compiled_with<'f>(&'f self, file: &'f str) -> &'f str {
        let includes_it = |other: &&str| {
            let lines = include_lines(&self.sources.read(other).unwrap_or_default());
            lines
                .iter()
                .any(|line| file_name(&line.name) == file_name(file))
        };
        let mut compiled = self
            .sources
            .c_files()
            .filter(|other| file.ends_with(".h") && other.ends_with(".c"));
        compiled.find(includes_it).unwrap_or(file)
    }

    pub fn surroundings(&self, issue: &Issue) -> Surroundings {
        let Some(place) = issue.locations.first() else {
            return Surroundings::default();
        };
        let Some(text) = self.sources.read(&place.file) else {
            let line = names_in(place.text.as_deref().unwrap_or_default().as_bytes());
            return Surroundings {
                item: line.clone(),
                file: line,
            };
        };
        let line = LineIndex::new(&text).range(place.line);
        let all_items = items::split(&text);
        let item = items::touching(&all_items, line.clone()).first();
        Surroundings {
            item: names_in(&text[item.map_or(line, |item| item.range.clone())]),
            file: names_in(&text),
        }
    }
}

pub fn names_in(code: &[u8]) -> Names {
    let distinct: FxHashSet<&[u8]> = lexer::identifiers(code).collect();
    distinct
        .into_iter()
        .map(|name| String::from_utf8_lossy(name).into_owned())
        .collect()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The architecture that a public header is for. Before 2008 they were in `include/asm-*`.
fn architecture_in(path: &str) -> Option<&str> {
    let modern = path
        .strip_prefix("arch/")
        .filter(|rest| rest.contains("/include/"));
    let (folder, _) = modern
        .or(path.strip_prefix("include/asm-"))?
        .split_once('/')?;
    match folder {
        "generic" => None,
        "i386" | "x86_64" => Some("x86"),
        "ppc" | "ppc64" => Some("powerpc"),
        _ => Some(folder),
    }
}

/// The folder under `arch/` for a kernel such as `6.12.9-arm64`.
fn architecture_of(kernel: &str) -> &'static str {
    const MARKS: [(&str, &str); 7] = [
        ("arm64", "arm64"),
        ("aarch64", "arm64"),
        ("arm", "arm"),
        ("riscv", "riscv"),
        ("ppc", "powerpc"),
        ("powerpc", "powerpc"),
        ("s390", "s390"),
    ];
    MARKS
        .iter()
        .find(|(mark, _)| kernel.contains(mark))
        .map_or("x86", |(_, folder)| folder)
}
