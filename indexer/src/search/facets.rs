//! Counts matching commits by release, author and folder.

use std::cmp::Reverse;

use serde::Serialize;

use super::Catalog;
use super::files::{File, Folders, NONE};
use crate::CommitNumber;

type Counts = Vec<(String, u32)>;

#[derive(Debug, Serialize)]
pub struct Facets {
    release: Counts,
    author: Counts,
    path: Counts,
}

pub(super) struct Tally<'a> {
    catalog: &'a Catalog,
    folders: &'a Folders,
    by_release: Vec<u32>,
    by_author: Vec<u32>,
    by_folder: Vec<u32>,
}

impl<'a> Tally<'a> {
    pub fn new(catalog: &'a Catalog, folder_depth: usize) -> Self {
        let folders = catalog.files.folders(folder_depth);
        Self {
            catalog,
            folders,
            by_release: vec![0; catalog.releases.names.len()],
            by_author: vec![0; catalog.columns.author_names.len()],
            by_folder: vec![0; folders.names.len()],
        }
    }

    #[inline]
    pub fn add(&mut self, commit: CommitNumber, files: impl Iterator<Item = &'a File>) {
        self.by_release[self.catalog.releases.of_commit[commit as usize] as usize] += 1;
        self.by_author[self.catalog.columns.authors[commit as usize] as usize] += 1;
        // Files come in the order of their paths, so those of one folder are together.
        let mut previous = NONE;
        for folder in files.map(|file| self.folders.of_path[file.path as usize]) {
            if folder != previous && folder != NONE {
                self.by_folder[folder as usize] += 1;
            }
            previous = folder;
        }
    }

    pub fn most_frequent(&self, size: usize) -> Facets {
        Facets {
            release: top(&self.catalog.releases.names, &self.by_release, size),
            author: top(&self.catalog.columns.author_names, &self.by_author, size),
            path: top(&self.folders.names, &self.by_folder, size),
        }
    }
}

fn top(names: &[String], counts: &[u32], size: usize) -> Counts {
    let counted = counts
        .iter()
        .zip(names)
        .filter(|(count, name)| **count > 0 && !name.is_empty());
    let mut ranked: Vec<_> = counted
        .map(|(&count, name)| (Reverse(count), name))
        .collect();
    if ranked.len() > size {
        ranked.select_nth_unstable(size);
        ranked.truncate(size);
    }
    ranked.sort_unstable();
    ranked
        .into_iter()
        .map(|(Reverse(count), name)| (name.clone(), count))
        .collect()
}
