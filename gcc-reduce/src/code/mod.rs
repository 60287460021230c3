//! The driver's code around each message: its files if they are at hand, or else the log's excerpts.

mod branches;
mod columns;
mod expression;
mod file;
mod types;
mod word;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use branches::compiled_uses;
pub use expression::{Assignment, Call, Operand};
pub use file::CodeFile;
pub use types::{Headers, Types};
pub use word::{DriverWord, Span};

use crate::complaint::{Remark, remark};
use crate::log::{Diagnostic, Log, LoggedPlace};
use crate::paths::is_kernel_header;
use crate::sources::Sources;
use columns::Unit;

/// A place of the log that lies in the driver.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub place: &'a LoggedPlace,
    pub file: &'a CodeFile,
    /// The word there, if the line is known.
    pub site: Option<DriverWord<'a>>,
}

pub struct Code<'a> {
    files: Vec<CodeFile>,
    by_logged_path: FxHashMap<&'a str, usize>,
    unit: Unit,
    /// What the user should know about how the log and the folder fit together.
    pub warnings: Vec<String>,
}

impl<'a> Code<'a> {
    pub fn load(log: &'a Log, sources: &Sources) -> Self {
        let mut places_by_path = BTreeMap::<&str, Vec<&LoggedPlace>>::new();
        for diagnostic in &log.diagnostics {
            for place in diagnostic.places().chain(&diagnostic.included_from) {
                places_by_path.entry(&place.file).or_default().push(place);
            }
        }
        let mut code = Self {
            files: Vec::new(),
            by_logged_path: FxHashMap::default(),
            unit: Unit::default(),
            warnings: Vec::new(),
        };
        let mut loaded = FxHashMap::default();
        for (path, places) in places_by_path {
            let name = sources.resolve(path);
            if name.is_none() && is_kernel_header(path) {
                continue;
            }
            let index = *loaded.entry(name.unwrap_or(path)).or_insert_with(|| {
                let whole = name.and_then(|name| CodeFile::read(sources, name));
                code.files
                    .push(whole.unwrap_or_else(|| CodeFile::of_excerpts(path, &places)));
                code.files.len() - 1
            });
            code.by_logged_path.insert(path, index);
            code.check_fit(sources, index, &places);
        }
        code.unit = Unit::vote(log.diagnostics.iter().filter_map(|diagnostic| {
            let place = diagnostic.place.as_ref()?;
            Some((
                code.file(place)?,
                place,
                diagnostic.complaint.name.as_deref(),
            ))
        }));
        code
    }

    pub fn file(&self, place: &LoggedPlace) -> Option<&CodeFile> {
        let index = self.by_logged_path.get(place.file.as_str())?;
        Some(&self.files[*index])
    }

    pub fn spot(&'a self, place: &'a LoggedPlace) -> Option<Spot<'a>> {
        let file = self.file(place)?;
        let site = columns::site(file, place, self.unit);
        Some(Spot { place, file, site })
    }

    /// The driver's places in a message's chain of macros, from the innermost outwards.
    pub fn spots(&'a self, diagnostic: &'a Diagnostic) -> Vec<Spot<'a>> {
        let mut places: Vec<&LoggedPlace> = diagnostic.place.iter().collect();
        for note in &diagnostic.notes {
            match remark(note) {
                Remark::Expansion(_) => places.push(&note.place),
                Remark::ExpandedFrom(_) => places.insert(0, &note.place),
                _ => {}
            }
        }
        places
            .into_iter()
            .filter_map(|place| self.spot(place))
            .collect()
    }

    fn check_fit(&mut self, sources: &Sources, index: usize, places: &[&LoggedPlace]) {
        const MAX_WARNINGS: usize = 5;
        let file = &self.files[index];
        let name = &file.name;
        if sources.root().is_none() || self.warnings.len() >= MAX_WARNINGS {
            return;
        }
        if !file.is_whole && name.ends_with(".c") {
            self.warnings.push(format!(
                "{name} is not in the source folder, so only the log's excerpts of it were used; check --source"
            ));
        } else if places.iter().any(|place| columns::differs(file, place)) {
            self.warnings.push(format!(
                "{name} has changed since the log was made; build again for exact results"
            ));
        }
    }
}
