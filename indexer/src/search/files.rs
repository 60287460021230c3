//! The files that each commit touches, of every kind, and the folders that hold them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::store::codec::list_values;
use crate::store::{keys, segments};
use crate::{ChangeId, CommitNumber, Index, Result, Scope};

/// How deep the folders are that matches can be counted by.
pub const FOLDER_DEPTHS: RangeInclusive<usize> = 1..=6;
/// Stands for no change, and for no folder.
pub(super) const NONE: u32 = u32::MAX;

/// A renamed file is here under both names; its change is under the new one.
#[derive(Clone, Copy)]
pub(super) struct File {
    pub path: u32,
    /// `NONE` unless it is a `.c` or `.h` file.
    pub change: ChangeId,
}

pub(super) struct Files {
    pub paths: Vec<String>,
    /// Where each commit's files start in `files`, and where the last one's end.
    starts: Vec<u32>,
    /// By commit, then by path.
    files: Vec<File>,
    folders: [OnceLock<Folders>; *FOLDER_DEPTHS.end() + 1],
}

pub(super) struct Folders {
    pub names: Vec<String>,
    pub of_path: Vec<u32>,
}

impl Files {
    pub fn load(index: &Index, scope: &Scope, commits: usize) -> Result<Self> {
        let (paths, touches) = touched_paths(index, scope)?;
        let mut starts = vec![0; commits + 1];
        for &(commit, _) in &touches {
            starts[commit as usize + 1] += 1;
        }
        for commit in 0..commits {
            starts[commit + 1] += starts[commit];
        }
        let mut next = starts.clone();
        let mut files = vec![
            File {
                path: 0,
                change: NONE
            };
            touches.len()
        ];
        for (commit, path) in touches {
            files[next[commit as usize] as usize].path = path;
            next[commit as usize] += 1;
        }
        let mut loaded = Self {
            paths,
            starts,
            files,
            folders: Default::default(),
        };
        loaded.attach_changes(index, scope)?;
        Ok(loaded)
    }

    pub fn of(&self, commit: CommitNumber) -> &[File] {
        let commit = commit as usize;
        &self.files[self.starts[commit] as usize..self.starts[commit + 1] as usize]
    }

    pub fn folders(&self, depth: usize) -> &Folders {
        self.folders[depth].get_or_init(|| {
            let mut names: Vec<String> = Vec::new();
            let mut known = FxHashMap::default();
            let mut id_of = |folder| {
                *known.entry(folder).or_insert_with(|| {
                    names.push(String::from(folder));
                    names.len() as u32 - 1
                })
            };
            let folders = self.paths.iter().map(|path| folder_of(path, depth));
            let of_path = folders
                .map(|folder| folder.map_or(NONE, &mut id_of))
                .collect();
            Folders { names, of_path }
        })
    }

    fn attach_changes(&mut self, index: &Index, scope: &Scope) -> Result<()> {
        let store = index.store()?;
        let snapshot = store.snapshot()?;
        let (commits, paths) = (
            snapshot.change_commits(&store)?,
            snapshot.change_paths(&store)?,
        );
        let ours = self.ids_of_stored_paths(index)?;
        for change in &scope.changes {
            let commit = commits[change as usize] as usize;
            let files =
                &mut self.files[self.starts[commit] as usize..self.starts[commit + 1] as usize];
            if let Some(path) = ours.get(&paths[change as usize])
                && let Ok(at) = files.binary_search_by_key(path, |file| file.path)
            {
                files[at].change = change;
            }
        }
        Ok(())
    }

    fn ids_of_stored_paths(&self, index: &Index) -> Result<FxHashMap<u32, u32>> {
        let by_name: FxHashMap<&str, u32> =
            self.paths.iter().map(String::as_str).zip(0..).collect();
        index.read(|database| {
            let mut select = database.prepare("SELECT id, path FROM paths")?;
            let mut rows = select.query([])?;
            let mut ids = FxHashMap::default();
            while let Some(row) = rows.next()? {
                if let Some(&ours) = by_name.get(row.get::<_, String>(1)?.as_str()) {
                    ids.insert(row.get(0)?, ours);
                }
            }
            Ok(ids)
        })
    }
}

/// A commit, and the id of a path that it touches.
type Touch = (CommitNumber, u32);

/// Every path, and the touches in the order of their paths.
fn touched_paths(index: &Index, scope: &Scope) -> Result<(Vec<String>, Vec<Touch>)> {
    let (mut paths, mut touches) = (Vec::new(), Vec::new());
    let kind = keys::touched_path("");
    index.read(|database| {
        segments::scan(database, &kind, |key, list| {
            let Some(path) = key.strip_prefix(&kind[..]) else {
                return Ok(false);
            };
            let mut commits: Vec<_> = list_values(list).collect();
            commits.sort_unstable();
            commits.dedup();
            commits.retain(|&commit| scope.commits.contains(commit));
            touches.extend(
                commits
                    .into_iter()
                    .map(|commit| (commit, paths.len() as u32)),
            );
            paths.push(prequel_syntax::text(path).into_owned());
            Ok(true)
        })
    })?;
    Ok((paths, touches))
}

/// The folder of exactly this depth that holds a file, with its last slash.
pub(super) fn folder_of(path: &str, depth: usize) -> Option<&str> {
    let (end, _) = path.match_indices('/').nth(depth - 1)?;
    Some(&path[..=end])
}
