//! The driver's code around each message: its files if they are at hand, or else the log's excerpts.

mod branches;
mod columns;
mod expression;
mod file;
mod types;
mod word;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub use branches::{compiled_argument_count, compiled_uses};
pub use expression::{Assignment, Call, Operand};
pub use file::CodeFile;
pub use types::{Types, declared_in_headers};
pub use word::{DriverWord, Span};

use crate::complaint::{Remark, remark};
use crate::log::{Diagnostic, Log, LoggedPlace};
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

/// A relative path means one file only together with the folder that it starts from.
type LoggedPath<'a> = (&'a str, Option<&'a str>);

fn logged_path(place: &LoggedPlace) -> LoggedPath<'_> {
    let folder = place.folder.as_ref().map(|folder| folder.path.as_str());
    (&place.file, folder)
}

pub struct Code<'a> {
    files: Vec<CodeFile>,
    /// The files that each path may mean, the likeliest first.
    by_logged_path: FxHashMap<LoggedPath<'a>, Vec<usize>>,
    by_name: FxHashMap<String, usize>,
    unit: Unit,
    /// What the user should know about how the log and the folder fit together.
    pub warnings: Vec<String>,
}

impl<'a> Code<'a> {
    pub fn load(log: &'a Log, sources: &Sources) -> Self {
        let mut places_by_path = BTreeMap::<LoggedPath<'a>, Vec<&LoggedPlace>>::new();
        for diagnostic in &log.diagnostics {
            for place in diagnostic.places().chain(&diagnostic.included_from) {
                places_by_path
                    .entry(logged_path(place))
                    .or_default()
                    .push(place);
            }
        }
        let mut code = Self {
            files: Vec::new(),
            by_logged_path: FxHashMap::default(),
            by_name: FxHashMap::default(),
            unit: Unit::default(),
            warnings: Vec::new(),
        };
        let mut folder_counts = FxHashMap::<&str, usize>::default();
        for (file, _) in places_by_path.keys() {
            *folder_counts.entry(file).or_default() += 1;
        }
        for (path, places) in places_by_path {
            let mut files = code.load_sources(sources, &places);
            if files.is_empty() && !places[0].is_in_kernel_header() {
                let name = match folder_counts[path.0] {
                    1 => path.0.into(),
                    _ => places[0].full_path(),
                };
                files.push(code.files.len());
                code.files.push(CodeFile::of_excerpts(&name, &places));
            }
            code.by_logged_path.insert(path, files);
            code.check_fit(sources, &places);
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

    /// The likeliest file for the places' path, and its namesakes as long as a line that the log
    /// shows is in none. A quiet or parallel make does not tell which folder a message is from.
    fn load_sources(&mut self, sources: &Sources, places: &[&LoggedPlace]) -> Vec<usize> {
        const MAX_NAMESAKES: usize = 16;
        let path = places[0].full_path();
        let is_relative = !places[0].file.starts_with('/');
        let mut names = sources.resolve(&path);
        // A bare name is no kernel header's, wherever make is.
        if names.is_empty() && !places[0].file.contains('/') {
            names = sources.resolve(&places[0].file);
        }
        names.truncate(if is_relative { MAX_NAMESAKES } else { 1 });
        let mut unmatched = places.to_vec();
        let mut indices = Vec::new();
        for name in names {
            let index = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
                let whole = CodeFile::read(sources, name);
                self.files
                    .push(whole.unwrap_or_else(|| CodeFile::of_excerpts(name, places)));
                self.files.len() - 1
            });
            indices.push(index);
            unmatched.retain(|place| columns::differs(&self.files[index], place));
            if unmatched.is_empty() {
                break;
            }
        }
        indices
    }

    pub fn file(&self, place: &LoggedPlace) -> Option<&CodeFile> {
        let indices = self.by_logged_path.get(&logged_path(place))?;
        let mut files = indices.iter().map(|index| &self.files[*index]);
        let likeliest = files.clone().next();
        let showing = files.find(|file| indices.len() > 1 && !columns::differs(file, place));
        showing.or(likeliest)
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

    fn check_fit(&mut self, sources: &Sources, places: &[&LoggedPlace]) {
        const MAX_WARNINGS: usize = 5;
        let Some(file) = self.file(places[0]) else {
            return;
        };
        let name = &file.name;
        if sources.root().is_none() || self.warnings.len() >= MAX_WARNINGS {
            return;
        }
        let is_stale = |place: &&LoggedPlace| {
            self.file(place)
                .is_some_and(|file| columns::differs(file, place))
        };
        if !file.is_whole && name.ends_with(".c") {
            self.warnings.push(format!(
                "{name} is not in the source folder, so only the log's excerpts of it were used; check --source"
            ));
        } else if places.iter().any(is_stale) {
            self.warnings.push(format!(
                "{name} has changed since the log was made; build again for exact results"
            ));
        }
    }
}
