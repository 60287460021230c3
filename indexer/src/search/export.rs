//! Commits as JSON documents for Elasticsearch, with their text split into words already.

use rayon::prelude::*;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::{File, NONE, folder_of};
use super::{Catalog, FOLDER_DEPTHS, words};
use crate::{CommitNumber, Error, Index, Monitor, Oid, Result};

/// Everything that the documents depend on. It means the same in any clone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Version {
    head: String,
    /// These two change when a shallow or partial clone fetches more.
    commits: u64,
    warnings: Vec<String>,
    releases: Vec<(String, String)>,
}

/// Commits to send, in an order that does not depend on how the index numbered them.
pub struct Export(Vec<CommitNumber>);

impl Export {
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Catalog {
    pub fn version(&self) -> Version {
        let tags = self.releases.tags.iter();
        Version {
            head: self.head.to_string(),
            commits: self.commits().len(),
            warnings: self.warnings().to_vec(),
            releases: tags
                .map(|(name, id)| (name.clone(), id.to_string()))
                .collect(),
        }
    }

    pub fn export(&self) -> Export {
        self.in_order(self.commits())
    }

    /// The commits that are new, or newly released. `None` if history or tags were rewritten.
    pub fn export_since(&self, index: &Index, earlier: &Version) -> Result<Option<Export>> {
        let head = Oid::from_hex(&earlier.head).map(|id| self.number_of(index, id));
        let Some(head) = head.transpose()?.flatten() else {
            return Ok(None);
        };
        let (known, now) = (index.ancestors(head)?, self.version());
        if known.len() != earlier.commits
            || earlier.warnings != now.warnings
            || !earlier
                .releases
                .iter()
                .all(|tag| now.releases.contains(tag))
        {
            return Ok(None);
        }
        let mut changed = self.commits() - known;
        for (name, _) in now
            .releases
            .iter()
            .filter(|tag| !earlier.releases.contains(tag))
        {
            if let Some(at) = self.releases.names.iter().position(|known| known == name) {
                changed |= &self.releases.commits[at];
            }
        }
        Ok(Some(self.in_order(&changed)))
    }

    /// The id and the JSON of `count` commits from `start` on.
    pub fn documents(
        &self,
        index: &Index,
        export: &Export,
        start: usize,
        count: usize,
        monitor: &dyn Monitor,
    ) -> Result<Vec<(Oid, String)>> {
        let batch = export.0.par_iter().skip(start).take(count);
        batch
            .map(|&commit| self.document(index, commit, monitor))
            .collect()
    }

    fn in_order(&self, commits: &RoaringBitmap) -> Export {
        let mut commits: Vec<_> = commits.iter().collect();
        let columns = &self.columns;
        commits.sort_unstable_by_key(|&at| (columns.dates[at as usize], columns.ids[at as usize]));
        Export(commits)
    }

    fn document(
        &self,
        index: &Index,
        number: CommitNumber,
        monitor: &dyn Monitor,
    ) -> Result<(Oid, String)> {
        let commit = index.repo().commit(self.columns.ids[number as usize])?;
        let files = self
            .files
            .of(number)
            .par_iter()
            .map(|file| match monitor.cancelled() {
                true => Err(Error::Cancelled),
                false => self.file_document(index, file),
            });
        let document = json!({
            "id": commit.id,
            "subject": words::normalize(&commit.subject()),
            "body": words::normalize(commit.body()),
            "author": Some(&commit.author).filter(|name| !name.is_empty()),
            "folded_author": words::fold_name(&commit.author),
            "date": commit.date,
            "release": self.releases.name_of(number),
            "files": files.collect::<Result<Vec<_>>>()?,
        });
        Ok((commit.id, document.to_string()))
    }

    fn file_document(&self, index: &Index, file: &File) -> Result<Value> {
        let path = &self.files.paths[file.path as usize];
        let mut document = json!({ "path": path });
        for depth in FOLDER_DEPTHS {
            if let Some(folder) = folder_of(path, depth) {
                document[format!("folder{depth}")] = folder.into();
            }
        }
        if file.change != NONE {
            let [removed, added, nearby] = index.tokens_of(&index.change(file.change)?)?;
            document["removed"] = removed.join(" ").into();
            document["added"] = added.join(" ").into();
            document["near"] = nearby.join(" ").into();
        }
        Ok(document)
    }
}
