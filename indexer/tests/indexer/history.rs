//! Real repositories, written straight to the object database.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use prequel_indexer::{CommitRange, Index, Oid, Repo, Unwatched};
use tempfile::TempDir;

pub type Files = BTreeMap<String, String>;

pub struct Made {
    pub id: Oid,
    pub parents: Vec<usize>,
    pub files: Files,
}

pub struct History {
    folder: TempDir,
    git: git2::Repository,
    pub repo: Repo,
    pub commits: Vec<Made>,
}

impl History {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let git = git2::Repository::init_bare(folder.path().join("kernel.git")).unwrap();
        let repo = Repo::open(git.path()).unwrap();
        Self {
            folder,
            git,
            repo,
            commits: Vec::new(),
        }
    }

    /// Commits on top of the last commit. An empty text deletes the file.
    pub fn commit(&mut self, message: &str, edits: &[(&str, &str)]) -> Oid {
        let mut files = self
            .commits
            .last()
            .map(|last| last.files.clone())
            .unwrap_or_default();
        files.extend(
            edits
                .iter()
                .map(|&(path, text)| (path.to_owned(), text.to_owned())),
        );
        files.retain(|_, text| !text.is_empty());
        let parents = self.commits.len().checked_sub(1).into_iter().collect();
        self.commit_tree(message, parents, files)
    }

    /// Moves HEAD to a new commit. Dates run backwards, since nothing may depend on them.
    pub fn commit_tree(&mut self, message: &str, parents: Vec<usize>, files: Files) -> Oid {
        let git = &self.git;
        let mut builder = git2::build::TreeUpdateBuilder::new();
        for (path, text) in &files {
            builder.upsert(
                path.as_str(),
                git.blob(text.as_bytes()).unwrap(),
                git2::FileMode::Blob,
            );
        }
        let empty = git
            .find_tree(git.treebuilder(None).unwrap().write().unwrap())
            .unwrap();
        let tree = git
            .find_tree(builder.create_updated(git, &empty).unwrap())
            .unwrap();
        let time = git2::Time::new(1_600_000_000 - self.commits.len() as i64, 0);
        let author =
            git2::Signature::new("Example Author", "author@example.invalid", &time).unwrap();
        let found: Vec<_> = parents
            .iter()
            .map(|&parent| self.find(self.commits[parent].id))
            .collect();
        let id = git
            .commit(
                None,
                &author,
                &author,
                message,
                &tree,
                &Vec::from_iter(&found),
            )
            .unwrap();
        git.set_head_detached(id).unwrap();
        drop(found);
        let id = Oid::from_bytes(id.as_bytes()).unwrap();
        self.commits.push(Made { id, parents, files });
        id
    }

    pub fn tag(&self, name: &str, commit: Oid) {
        self.git
            .tag_lightweight(name, self.find(commit).as_object(), true)
            .unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn index(&self, name: &str) -> Index {
        Index::open(&self.repo, Some(&self.path(name))).unwrap()
    }

    pub fn whole(&self) -> CommitRange {
        self.repo.range(None).unwrap()
    }

    pub fn indexed(&self) -> Index {
        let index = self.index("whole.db");
        index.ensure(&self.whole(), &Unwatched).unwrap();
        index
    }

    pub fn ancestors(&self, commit: usize) -> BTreeSet<Oid> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![commit]);
        while let Some(next) = pending.pop() {
            if found.insert(self.commits[next].id) {
                pending.extend(&self.commits[next].parents);
            }
        }
        found
    }

    fn find(&self, id: Oid) -> git2::Commit<'_> {
        self.git
            .find_commit(git2::Oid::from_bytes(id.as_bytes()).unwrap())
            .unwrap()
    }
}
