//! A git repository, read through libgit2 from any number of threads, and never written to.

mod changes;
mod commit;
mod objects;
mod packs;
mod pathspecs;
mod renames;
mod revisions;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};

use git2::{ErrorCode, Repository, RepositoryOpenFlags};
use rustc_hash::FxHashSet;

pub use changes::{ChangedFile, FileKind};
pub use commit::Commit;
pub(crate) use objects::Objects;
pub(crate) use packs::Content;
pub use pathspecs::Pathspecs;
pub use revisions::{CommitRange, Tag};
pub use tree::TreeFile;

use crate::pool::{Pool, locked};
use crate::{Error, Oid, Result};
use packs::Packs;

/// Of unpacked objects. Memory that is touched for the first time is slow, so a query has little.
const CACHE_BYTES: usize = 12 << 20;
const INDEXING_CACHE_BYTES: usize = 64 << 20;

/// Clones are cheap and share their handles.
#[derive(Clone)]
pub struct Repo(Arc<Shared>);

struct Shared {
    path: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
    handles: Pool<Repository>,
    /// Found when the first object is read.
    packs: Mutex<Option<Arc<Packs>>>,
}

impl Repo {
    /// Opens the repository that `path` is, or is inside.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        configure_libgit2();
        let first = open_handle(path, RepositoryOpenFlags::CROSS_FS)?;
        refuse_reftable(&first, path)?;
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        Ok(Self(Arc::new(Shared {
            path: real(first.workdir().unwrap_or(first.path())),
            git_dir: real(first.path()),
            common_dir: real(first.commondir()),
            handles: Pool::new(first),
            packs: Mutex::default(),
        })))
    }

    /// The work tree, or the git folder of a bare repository.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The git folder that all linked worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.0.common_dir
    }

    /// The address of `origin`, or else of the first remote, as configured.
    pub fn remote_url(&self) -> Option<String> {
        let url = self.with_git(|git| {
            let names = git.remotes()?;
            let others = names
                .iter_bytes()
                .filter_map(|name| str::from_utf8(name).ok());
            let mut remotes = std::iter::once("origin").chain(others);
            let remote = remotes.find_map(|name| git.find_remote(name).ok());
            Ok(remote.and_then(|remote| remote.url().ok().map(str::to_owned)))
        });
        url.ok().flatten()
    }

    pub fn blob(&self, id: Oid) -> Result<Vec<u8>> {
        self.with_objects(|objects| objects.read(id))
    }

    /// The length of an object, found without reading it.
    pub(crate) fn size_of(&self, id: Oid) -> Result<usize> {
        self.with_git(|git| Ok(git.odb()?.read_header(id.to_git())?.0))
    }

    /// The content of one side of a change, which is empty where the file does not exist.
    pub fn blob_or_empty(&self, id: Option<Oid>) -> Result<Vec<u8>> {
        id.map_or(Ok(Vec::new()), |id| self.blob(id))
    }

    /// As [`Self::blob_or_empty`], without a copy.
    pub fn shared_blob(&self, id: Option<Oid>) -> Result<Arc<Vec<u8>>> {
        self.with_objects(|objects| objects.content(id))
    }

    pub fn commit(&self, id: Oid) -> Result<Commit> {
        self.with_objects(|objects| objects.commit(id))
    }

    /// The content of a file at a commit, or `None` if there is no such file.
    pub fn file_at(&self, commit: Oid, path: &str) -> Result<Option<Vec<u8>>> {
        self.with_objects(|objects| {
            let blob = objects.blob_id_at(commit, path)?;
            blob.map(|id| objects.read(id)).transpose()
        })
    }

    /// The id of a file's content at a commit, or `None` if there is no such file.
    pub fn blob_id_at(&self, commit: Oid, path: &str) -> Result<Option<Oid>> {
        self.with_objects(|objects| objects.blob_id_at(commit, path))
    }

    /// As [`Self::blob_id_at`] for many paths, reading each folder once.
    pub fn blob_ids_at(&self, commit: Oid, paths: &[impl AsRef<str>]) -> Result<Vec<Option<Oid>>> {
        self.with_objects(|objects| {
            let root = objects.commit(commit)?.tree;
            paths
                .iter()
                .map(|path| objects.blob_id_in(root, path.as_ref()))
                .collect()
        })
    }

    /// Every file below `folder` ("" for the root), at any depth, with its full path.
    pub fn files_at(&self, commit: Oid, folder: &str) -> Result<Vec<TreeFile>> {
        self.with_objects(|objects| objects.files_at(commit, folder))
    }

    /// Every file that a commit changes, in path order, with renames paired. As in `git log -p`,
    /// a merge has none, and nor has a commit at the edge of a shallow clone.
    pub fn changes_of(&self, commit: Oid) -> Result<Vec<ChangedFile>> {
        if self.shallow_edge().contains(&commit) {
            return Ok(Vec::new());
        }
        self.with_objects(|objects| objects.changes_of(&objects.commit(commit)?))
    }

    /// The commits whose parents a shallow clone leaves out.
    pub(crate) fn shallow_edge(&self) -> FxHashSet<Oid> {
        let listed = std::fs::read(self.common_dir().join("shallow")).unwrap_or_default();
        (listed
            .split(u8::is_ascii_whitespace)
            .filter_map(Oid::from_hex))
        .collect()
    }

    pub(crate) fn with_objects<R>(
        &self,
        work: impl FnOnce(&mut Objects) -> Result<R>,
    ) -> Result<R> {
        let find = || self.find_packs(CACHE_BYTES);
        let packs = Arc::clone(locked(&self.0.packs).get_or_insert_with(find));
        self.with_git(|git| work(&mut Objects::new(packs, git.odb()?)))
    }

    /// Also finds the packs that were fetched since the repository was opened.
    pub(crate) fn prepare_for_indexing(&self) {
        *locked(&self.0.packs) = Some(self.find_packs(INDEXING_CACHE_BYTES));
    }

    fn find_packs(&self, cache_bytes: usize) -> Arc<Packs> {
        Arc::new(Packs::in_folder(
            &self.common_dir().join("objects"),
            cache_bytes,
        ))
    }

    fn with_git<R>(&self, work: impl FnOnce(&Repository) -> Result<R>) -> Result<R> {
        let open = || open_handle(&self.0.git_dir, RepositoryOpenFlags::NO_SEARCH);
        self.0.handles.with(open, |git| work(git))
    }
}

fn open_handle(path: &Path, flags: RepositoryOpenFlags) -> Result<Repository> {
    let no_ceilings: [&Path; 0] = [];
    Repository::open_ext(path, flags, no_ceilings).map_err(|error| match error.code() {
        ErrorCode::NotFound => Error::NotARepository(path.to_owned()),
        _ => Error::UnreadableRepository {
            path: path.to_owned(),
            reason: error.message().to_owned(),
        },
    })
}

/// libgit2 would find no branch or tag in such a repository, and say nothing of it.
fn refuse_reftable(git: &Repository, path: &Path) -> Result<()> {
    match git.config()?.get_string("extensions.refStorage") {
        Ok(format) if format != "files" => Err(Error::UnreadableRepository {
            path: path.to_owned(),
            reason: format!("its references are stored as {format}"),
        }),
        _ => Ok(()),
    }
}

fn configure_libgit2() {
    static CONFIGURED: Once = Once::new();
    CONFIGURED.call_once(|| {
        // Hashing every object again would double the cost of reading it; zlib checks it already.
        git2::opts::strict_hash_verification(false);
        git2::opts::enable_caching(false);
        // SAFETY: these change globals, and run once, before this process opens any repository.
        unsafe {
            // The ownership check guards against a repository's hooks and filters. None is run
            // here, and a clone mounted into a container has another owner as a rule.
            git2::opts::set_verify_owner_validation(false).ok();
            git2::opts::set_extensions(&["partialclone", "refstorage"]).ok();
        }
    });
}
