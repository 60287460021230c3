//! The index of a repository: what it answers, and when it is written to.

mod declarations;
mod lookup;
mod releases;
mod scope;
mod status;
mod update;

use std::path::Path;
use std::sync::{Arc, Mutex};

use roaring::RoaringBitmap;
use rusqlite::Connection;

pub use declarations::DeclarationChange;
pub use lookup::Posting;
pub use scope::Scope;
pub use status::Status;
pub use update::BuildOptions;

use crate::pool::locked;
use crate::store::{IndexFile, Snapshot, Store, rows};
use crate::{
    ChangeId, CommitNumber, CommitRecord, Error, FileChange, Oid, Pathspecs, Repo, Result,
};

/// Safe to share among threads, and among processes through its file.
pub struct Index {
    repo: Repo,
    place: IndexFile,
    store: Mutex<Option<Arc<Store>>>,
    releases: Mutex<Option<Arc<releases::ReleaseMap>>>,
}

impl Index {
    /// The index in `path`, or else in the user's cache folder. The file is neither read nor
    /// created until it is needed.
    pub fn open(repo: &Repo, path: Option<&Path>) -> Result<Self> {
        Ok(Self {
            repo: repo.clone(),
            place: IndexFile::new(repo, path)?,
            store: Mutex::default(),
            releases: Mutex::default(),
        })
    }

    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    pub fn path(&self) -> &Path {
        &self.place.path
    }

    pub fn change(&self, id: ChangeId) -> Result<FileChange> {
        self.read(|database| Ok(rows::changes(database, id..id + 1)?.swap_remove(0)))
    }

    /// An indexed commit's changes to `.c` and `.h` files, in path order.
    pub fn changes_of(&self, commit: CommitNumber) -> Result<Vec<FileChange>> {
        let snapshot = self.snapshot()?;
        let mut changes =
            self.read(|database| rows::changes(database, rows::commit(database, commit)?.changes))?;
        changes.retain(|change| !snapshot.coverage.unqueried.contains(change.id));
        Ok(changes)
    }

    /// The record of an indexed commit.
    pub fn commit(&self, number: CommitNumber) -> Result<CommitRecord> {
        self.read(|database| rows::commit(database, number))
    }

    /// Works for every ancestor of an indexed range or a release, indexed or not.
    pub fn commit_id(&self, number: CommitNumber) -> Result<Oid> {
        self.read(|database| rows::commit_id(database, number))
    }

    pub fn number_of(&self, id: Oid) -> Result<Option<CommitNumber>> {
        self.read(|database| rows::number_of(database, id))
    }

    /// A commit and its ancestors.
    pub fn ancestors(&self, commit: CommitNumber) -> Result<RoaringBitmap> {
        Ok(self.snapshot()?.ancestors(commit))
    }

    /// Whether `ancestor` is `descendant` or in its history. For many questions about one
    /// descendant, take its [`Self::ancestors`].
    pub fn is_ancestor(&self, ancestor: CommitNumber, descendant: CommitNumber) -> Result<bool> {
        Ok(ancestor <= descendant && self.ancestors(descendant)?.contains(ancestor))
    }

    pub fn commits_of(&self, changes: &RoaringBitmap) -> Result<RoaringBitmap> {
        let store = self.store()?;
        let snapshot = store.snapshot()?;
        let commits = snapshot.change_commits(&store)?;
        Ok(changes
            .iter()
            .filter_map(|change| commits.get(change as usize))
            .collect())
    }

    /// The paths that some changes left their files at, each once. They are read as needed.
    pub fn paths_of(
        &self,
        changes: &RoaringBitmap,
    ) -> Result<impl ExactSizeIterator<Item = Result<String>> + use<>> {
        let store = self.store()?;
        let snapshot = store.snapshot()?;
        let paths = snapshot.change_paths(&store)?;
        let ids: RoaringBitmap = (changes.iter())
            .filter_map(|change| paths.get(change as usize))
            .collect();
        Ok((ids.into_iter()).map(move |id| store.read(|database| rows::path(database, id))))
    }

    /// The paths that some changes renamed their files from. This reads every change's row.
    pub fn old_paths_of(&self, changes: &RoaringBitmap) -> Result<Vec<String>> {
        self.read(|database| {
            let renames = rows::renames(database)?.into_iter();
            let wanted = renames.filter(|(change, _)| changes.contains(*change));
            wanted.map(|(_, id)| rows::path(database, id)).collect()
        })
    }

    /// Those of `candidates` whose path, after the change, is in `pathspecs`.
    pub fn changes_matching(
        &self,
        pathspecs: &Pathspecs,
        candidates: &RoaringBitmap,
    ) -> Result<RoaringBitmap> {
        if pathspecs.is_empty() {
            return Ok(RoaringBitmap::new());
        }
        self.changes_where(candidates, |path| pathspecs.matches(path))
    }

    /// Those of `candidates` whose path, after the change, is `wanted`.
    pub fn changes_where(
        &self,
        candidates: &RoaringBitmap,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<RoaringBitmap> {
        let store = self.store()?;
        let snapshot = store.snapshot()?;
        let paths = snapshot.change_paths(&store)?;
        store.read(|database| {
            let _one_lock = database.unchecked_transaction()?;
            let mut verdicts = vec![None; rows::path_count(database)? as usize];
            let mut matching = RoaringBitmap::new();
            for change in candidates.range(..paths.len() as u32) {
                let path = paths[change as usize];
                let verdict = match verdicts.get(path as usize) {
                    Some(&Some(verdict)) => verdict,
                    _ => wanted(&rows::path(database, path)?),
                };
                verdicts[path as usize] = Some(verdict);
                if verdict {
                    matching.insert(change);
                }
            }
            Ok(matching)
        })
    }

    pub(crate) fn read<R>(&self, work: impl FnOnce(&Connection) -> Result<R>) -> Result<R> {
        self.store()?.read(work)
    }

    pub(crate) fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.store()?.snapshot()
    }

    /// The file that is in use, even if another has taken its place since the last scope.
    pub(crate) fn store(&self) -> Result<Arc<Store>> {
        let in_use = locked(&self.store).clone();
        let store = in_use.map_or_else(|| self.current_store(), |store| Ok(Some(store)))?;
        store.ok_or_else(|| Error::NotIndexed(self.repo.path().display().to_string()))
    }

    /// The file that is there now, if any.
    fn current_store(&self) -> Result<Option<Arc<Store>>> {
        let mut store = locked(&self.store);
        if !store.as_ref().is_some_and(|store| store.is_current()) {
            *store = None;
            *store = Store::open(&self.place)?.map(Arc::new);
        }
        Ok(store.clone())
    }
}
