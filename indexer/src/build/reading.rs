//! The second pass over a batch: reads the changed files, and posts what is in them.
//!
//! It goes path by path, not commit by commit. One change's new file is then usually the next
//! one's old file, and the chain of deltas that git stores a file in is unpacked once.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inverter::Inverter;
use super::paths::KnownPath;
use crate::analysis::{TokenUse, differing_declarations, macros_and_rest, touched_tokens};
use crate::repo::{Content, Objects};
use crate::store::keys::{self, Mark};
use crate::store::rows::PathId;
use crate::store::state::Gap;
use crate::{ChangeId, ChangedFile, CommitNumber, Error, FileKind, Oid, Result, diff};

const RECENT_BLOBS: usize = 4;

/// One path's share of a batch, oldest first.
pub(super) struct PathWork<'batch> {
    pub path: &'batch str,
    pub known: KnownPath,
    pub versions: Vec<Version<'batch>>,
}

pub(super) struct Version<'batch> {
    pub commit: CommitNumber,
    /// `None` where the file is only surveyed for the names that it declares.
    pub change: Option<ChangeId>,
    pub file: &'batch ChangedFile,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub lines_removed: u32,
    pub lines_added: u32,
    pub hunks: u32,
}

/// What one thread found besides postings.
#[derive(Default)]
pub(super) struct Findings {
    /// Of the changes to C files that could be read.
    pub extents: Vec<(ChangeId, Extent)>,
    pub gaps: Vec<Gap>,
    pub paths: Vec<(String, KnownPath)>,
}

pub(super) struct Reader<'git> {
    objects: &'git Objects<'git>,
    pub postings: Inverter,
    pub findings: Findings,
    recent: Vec<(Oid, Content)>,
    /// Versions of the current path all of whose tokens are posted to it, and the last of them.
    covered: FxHashSet<Oid>,
    last_covered: Option<Oid>,
}

impl<'git> Reader<'git> {
    pub fn new(objects: &'git Objects<'git>) -> Self {
        Self {
            objects,
            postings: Inverter::default(),
            findings: Findings::default(),
            recent: Vec::new(),
            covered: FxHashSet::default(),
            last_covered: None,
        }
    }

    pub fn read_path(&mut self, work: &PathWork) -> Result<()> {
        self.last_covered = work.known.covered;
        self.covered.clear();
        self.covered.extend(self.last_covered);
        for version in &work.versions {
            match self.read_version(work.known.id, version) {
                Err(Error::MissingObject(object)) => {
                    self.findings.gaps.push(Gap {
                        commit: version.commit,
                        object,
                    });
                }
                other => other?,
            }
        }
        let known = KnownPath {
            covered: self.last_covered,
            ..work.known
        };
        self.findings.paths.push((work.path.to_owned(), known));
        Ok(())
    }

    fn read_version(&mut self, path: PathId, version: &Version) -> Result<()> {
        let file = version.file;
        let Some(kind) = file.kind() else {
            return Ok(());
        };
        let (old, new) = (self.blob(file.old_blob)?, self.blob(file.new_blob)?);
        let Some(change) = version.change else {
            self.post_survey(path, kind, &old, &new);
            return Ok(());
        };
        let mut offers_changed = kind != FileKind::Source || file.old_path.is_some();
        if kind.is_c() {
            let roles = self.post_tokens(change, &old, &new);
            offers_changed |= roles.keys().any(|token| is_export(token));
            if file
                .old_blob
                .is_some_and(|blob| !self.covered.contains(&blob))
            {
                self.post_held(change, &old, &roles)?;
            }
            self.covered
                .extend(file.old_blob.into_iter().chain(file.new_blob));
            self.last_covered = file.new_blob.or(file.old_blob);
        }
        if offers_changed {
            self.post_declarations(change, kind, file, &old, &new);
        }
        Ok(())
    }

    fn post_tokens<'src>(
        &mut self,
        change: ChangeId,
        old: &'src [u8],
        new: &'src [u8],
    ) -> FxHashMap<&'src [u8], TokenUse> {
        let hunks = diff::hunks(old, new);
        let extent = Extent {
            lines_removed: hunks.iter().map(|hunk| hunk.old.len() as u32).sum(),
            lines_added: hunks.iter().map(|hunk| hunk.new.len() as u32).sum(),
            hunks: hunks.len() as u32,
        };
        self.findings.extents.push((change, extent));
        let roles = touched_tokens(old, new, &hunks);
        for (token, role) in &roles {
            let mark = match (role.removed, role.added) {
                (false, false) => Mark::Nearby,
                (true, false) => Mark::Removed,
                (false, true) => Mark::Added,
                (true, true) => Mark::RemovedAndAdded,
            };
            self.postings.post(token, mark.on(change));
        }
        roles
    }

    /// The old file came from outside the index: from before the range, a merge or another path.
    /// Posts whatever it has beyond the last version that is covered.
    fn post_held(
        &mut self,
        change: ChangeId,
        old: &[u8],
        posted: &FxHashMap<&[u8], TokenUse>,
    ) -> Result<()> {
        let covered = match self.blob(self.last_covered) {
            Err(Error::MissingObject(_)) => Content::default(),
            other => other?,
        };
        for (token, role) in touched_tokens(&covered, old, &diff::hunks(&covered, old)) {
            if role.added && !role.in_old && !posted.contains_key(token) {
                self.postings.post(&keys::held(token), change);
            }
        }
        Ok(())
    }

    fn post_declarations(
        &mut self,
        change: ChangeId,
        kind: FileKind,
        file: &ChangedFile,
        old: &[u8],
        new: &[u8],
    ) {
        let (mut macros, mut declarations) = (Vec::new(), Vec::new());
        if file.old_path.is_some() || old.is_empty() || new.is_empty() {
            for (names, rest) in [old, new].map(|file| macros_and_rest(kind, file)) {
                macros.extend(names);
                declarations.extend(rest);
            }
        } else {
            declarations.extend(differing_declarations(kind, old, new).into_iter().flatten());
        }
        let macros = macros
            .into_iter()
            .map(|name| (name, Mark::Declared.on(change)));
        let mut marks: FxHashSet<(&[u8], u32)> = macros.collect();
        for declared in &declarations {
            let mark = declared.owner().map_or(Mark::Declared, |_| Mark::Member);
            marks.insert((declared.name.as_bytes(), mark.on(change)));
            marks
                .extend((declared.owner()).map(|owner| (owner.as_bytes(), Mark::Owner.on(change))));
        }
        for (name, value) in marks {
            if name > keys::BEFORE_TOKENS {
                self.postings.post(name, value);
            }
        }
        if kind == FileKind::Header
            && (file.old_path.is_some() || file.old_blob.and(file.new_blob).is_none())
        {
            for path in file.old_path.iter().chain([&file.path]) {
                self.postings.post(&keys::header_file(path), change);
            }
        }
    }

    fn post_survey(&mut self, path: PathId, kind: FileKind, old: &[u8], new: &[u8]) {
        let [_, gained] = differing_declarations(kind, old, new);
        let names = gained
            .iter()
            .flat_map(|declared| declared.owner().into_iter().chain([&*declared.name]));
        for key in names.map(keys::surveyed).collect::<FxHashSet<_>>() {
            self.postings.post(&key, path);
        }
    }

    fn blob(&mut self, id: Option<Oid>) -> Result<Content> {
        let Some(id) = id else {
            return Ok(Content::default());
        };
        let content = match self.recent.iter().position(|(recent, _)| *recent == id) {
            Some(position) => self.recent.remove(position).1,
            None => self.objects.content(Some(id))?,
        };
        self.recent.truncate(RECENT_BLOBS - 1);
        self.recent.insert(0, (id, content.clone()));
        Ok(content)
    }
}

fn is_export(token: &[u8]) -> bool {
    memchr::memchr(b'X', token).is_some() && memmem::find(token, b"EXPORT").is_some()
}
