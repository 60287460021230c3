//! Describes the commits of one page of results, whichever back end found them.

use serde::Serialize;

use super::Catalog;
use super::highlight::{Fragment, Highlighter};
use super::terms::Term;
use crate::{Index, Oid, Result};

const FILES_SHOWN: usize = 5;

#[derive(Debug, Serialize)]
pub struct Hit<'a> {
    id: Oid,
    subject: String,
    author: String,
    date: i64,
    release: Option<&'a str>,
    headline: Vec<Fragment>,
    excerpt: Vec<Fragment>,
    files: Vec<&'a str>,
    file_count: usize,
}

impl Catalog {
    /// Leaves out a commit that is no longer in the history.
    pub fn describe(&self, index: &Index, terms: &[Term], ids: &[Oid]) -> Result<Vec<Hit<'_>>> {
        let filter = self.file_filter(index, terms)?;
        let highlighter = Highlighter::new(terms);
        let mut hits = Vec::new();
        for &id in ids {
            let Some(number) = self.number_of(index, id)? else {
                continue;
            };
            let commit = index.repo().commit(id)?;
            let subject = commit.subject();
            let files = self
                .files
                .of(number)
                .iter()
                .filter(|file| filter.admits(file));
            let shown = files.clone().take(FILES_SHOWN);
            hits.push(Hit {
                id,
                headline: highlighter.headline(&subject),
                excerpt: highlighter.excerpt(commit.body()),
                subject,
                author: commit.author,
                date: commit.date,
                release: self.releases.tag_of(number),
                files: shown
                    .map(|file| &*self.files.paths[file.path as usize])
                    .collect(),
                file_count: files.count(),
            });
        }
        Ok(hits)
    }
}
