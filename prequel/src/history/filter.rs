//! Which commits and files the options leave to be searched.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use prequel_indexer::{CommitRange, IdFile, Pathspecs, Repo};

use super::Options;
use crate::{Error, Result};

pub(super) struct Filter<'a> {
    options: &'a Options,
    paths: Pathspecs,
    exclude: Pathspecs,
    /// Each pathspec alone, and whether a file in the range was seen to match it.
    each_pathspec: Vec<(&'a str, Pathspecs, AtomicBool)>,
    author: Option<String>,
    pub reference: Option<IdFile>,
    /// A commit must be in all of them. There is at least one.
    pub ranges: Vec<CommitRange>,
}

impl<'a> Filter<'a> {
    pub fn new(options: &'a Options, repo: &Repo) -> Result<Self> {
        let mut ranges = Vec::new();
        if let Some(release) = &options.release {
            ranges.push(release_range(repo, release)?);
        }
        if options.range.is_some() || ranges.is_empty() {
            ranges.push(repo.range(options.range.as_deref())?);
        }
        let alone = |text: &'a String| Ok((&text[..], Pathspecs::new([text])?, false.into()));
        let pathspecs = options.paths.iter().chain(&options.exclude);
        Ok(Self {
            options,
            each_pathspec: pathspecs.map(alone).collect::<Result<_>>()?,
            paths: Pathspecs::new(&options.paths)?,
            exclude: Pathspecs::new(&options.exclude)?,
            author: options.author.as_deref().map(str::to_lowercase),
            reference: options.id_file.as_deref().map(IdFile::open).transpose()?,
            ranges,
        })
    }

    pub fn narrows_paths(&self) -> bool {
        !self.paths.is_empty() || !self.exclude.is_empty()
    }

    pub fn narrows_commits(&self) -> bool {
        self.author.is_some() || self.options.since.is_some() || self.options.until.is_some()
    }

    /// A renamed file is hidden under either of its names.
    pub fn hides(&self, path: &str, old_path: Option<&str>) -> bool {
        [path]
            .into_iter()
            .chain(old_path)
            .any(|path| self.exclude.matches(path))
    }

    pub fn wants_file(&self, path: &str, old_path: Option<&str>) -> bool {
        !self.hides(path, old_path) && (self.paths.is_empty() || self.paths.matches(path))
    }

    /// Takes note of a file that changed in the range.
    pub fn see(&self, path: &str) {
        Self::mark(&self.each_pathspec, path);
    }

    /// Takes note of the name that a renamed file had, which only counts for hiding it.
    pub fn see_old_name(&self, path: &str) {
        Self::mark(&self.each_pathspec[self.options.paths.len()..], path);
    }

    fn mark(pathspecs: &[(&str, Pathspecs, AtomicBool)], path: &str) {
        for (_, pathspec, is_matched) in pathspecs {
            if !is_matched.load(Relaxed) && pathspec.names(path) {
                is_matched.store(true, Relaxed);
            }
        }
    }

    /// The pathspecs that match no file seen so far. Such a one is most likely mistyped.
    pub fn idle_pathspecs(&self) -> impl Iterator<Item = &str> {
        (self.each_pathspec.iter())
            .filter(|(_, _, is_matched)| !is_matched.load(Relaxed))
            .map(|(text, ..)| *text)
    }

    pub fn wants_commit(&self, author: &str, date: i64) -> bool {
        self.author
            .as_ref()
            .is_none_or(|part| author.to_lowercase().contains(part))
            && self.options.since.is_none_or(|since| date >= since)
            && self.options.until.is_none_or(|until| date <= until)
    }
}

/// The commits of a release that no earlier one has. A final release takes in its candidates.
fn release_range(repo: &Repo, name: &str) -> Result<CommitRange> {
    let releases = repo.releases()?;
    let position = releases.iter().position(|tag| tag.name == name);
    let position = position.ok_or_else(|| Error::UnknownRelease(name.to_owned()))?;
    let is_candidate = |name: &str| name.contains("-rc");
    let earlier = releases[..position]
        .iter()
        .filter(|tag| is_candidate(name) || !is_candidate(&tag.name));
    Ok(CommitRange {
        tips: vec![releases[position].commit],
        bases: earlier.map(|tag| tag.commit).collect(),
    })
}
