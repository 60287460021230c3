//! What the user's own sources say: the headers they include, and the names around an issue.

use prequel_kernel::{Viewpoint, architecture_of};
use prequel_reduce::{Issue, Sources};
use prequel_syntax::{LineIndex, includes, items, lexer};
use rustc_hash::FxHashSet;

pub type Names = FxHashSet<String>;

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
        let included = texts.flat_map(|text| includes::lines(&text));
        Self {
            sources,
            architecture: architecture_of(kernel.unwrap_or_default()),
            // A subsystem's private `pci.h` is not what a driver means by <linux/pci.h>.
            included_names: included
                .filter(|line| line.include.quoted || !line.include.name.starts_with("linux/"))
                .map(|line| file_name(&line.include.name).to_owned())
                .collect(),
        }
    }

    pub fn viewpoint(&self) -> Viewpoint<'_> {
        Viewpoint {
            architecture: self.architecture,
            siblings: &self.included_names,
        }
    }

    /// A header relies on what was included before it, so it is judged by a file that includes it.
    pub fn compiled_with<'f>(&'f self, file: &'f str) -> &'f str {
        let includes_it = |other: &&str| {
            let lines = includes::lines(&self.sources.read(other).unwrap_or_default());
            lines
                .iter()
                .any(|line| file_name(&line.include.name) == file_name(file))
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
