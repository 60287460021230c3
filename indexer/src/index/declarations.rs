//! When an interface changed, and what a revision declares.
//!
//! The index records only which changes touch the declaration of a name. The declarations
//! themselves are read from those few files when asked for, which keeps the index small.

use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::Index;
use crate::analysis::{declarations_in, pair_versions};
use crate::store::keys::{self, Mark, Marks};
use crate::store::rows;
use crate::{
    ChangeId, CommitNumber, Declared, DeclaredKind, Error, FileChange, FileKind, Monitor, Oid,
    Result,
};

/// Beyond this, reading every file that uses a name costs more than its export is worth.
const MAX_CHANGES_SEARCHED_FOR_EXPORT: usize = 300;

/// A larger header beside a driver is a generated list of registers. It has so many names that the
/// hashed keys point to it for nearly any, and reading it each time would take seconds.
const LARGEST_PRIVATE_HEADER: usize = 200 << 10;

/// One name's declaration in one file, before and after a commit. Reformatting, and moving within
/// the file, are not changes. A move between two files is a removal and an addition in one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclarationChange {
    pub change: ChangeId,
    pub commit: CommitNumber,
    pub path: String,
    /// The path before the commit, if the file was renamed.
    pub old_path: Option<String>,
    /// `None` if the file did not declare the name.
    pub before: Option<Declared>,
    /// `None` if the file no longer declares the name.
    pub after: Option<Declared>,
}

impl DeclarationChange {
    /// The declaration after the change, or else the one that went.
    pub fn latest(&self) -> &Declared {
        self.after
            .as_ref()
            .or(self.before.as_ref())
            .expect("one side exists")
    }

    pub fn name(&self) -> &str {
        &self.latest().name
    }

    pub fn kind(&self) -> DeclaredKind {
        self.latest().kind
    }

    pub fn container(&self) -> Option<&str> {
        self.latest().container.as_deref()
    }

    /// The declaration is as it was, in a file that was renamed.
    pub fn is_move(&self) -> bool {
        self.sides()
            .is_some_and(|(before, after)| before.text == after.text)
    }

    /// It exists on both sides, and differs in more than parameter names and attributes.
    pub fn changes_signature(&self) -> bool {
        self.sides()
            .is_some_and(|(before, after)| before.signature != after.signature)
    }

    fn sides(&self) -> Option<(&Declared, &Declared)> {
        self.before.as_ref().zip(self.after.as_ref())
    }
}

impl Index {
    /// Every indexed change to the declaration of a name that is not a member, ancestors first.
    pub fn declaration_changes(&self, name: &str) -> Result<Vec<DeclarationChange>> {
        let changes = self.current_changes(self.marked(name, Marks::of(Mark::Declared))?)?;
        self.compare_all(&changes, name, |declared| is_named(declared, name))
    }

    /// Those of [`Self::declaration_changes`] that are in the file `path`, or rename it away.
    pub fn declaration_changes_at(&self, name: &str, path: &str) -> Result<Vec<DeclarationChange>> {
        let mut changes = self.current_changes(self.marked(name, Marks::of(Mark::Declared))?)?;
        changes.retain(|change| change.path == path || change.old_path.as_deref() == Some(path));
        self.compare_all(&changes, name, |declared| is_named(declared, name))
    }

    /// The same for members: of one struct, of one name in any struct, or both.
    pub fn member_changes(
        &self,
        container: Option<&str>,
        member: Option<&str>,
    ) -> Result<Vec<DeclarationChange>> {
        let of_container = container
            .map(|name| self.marked(name, Marks::of(Mark::Owner)))
            .transpose()?;
        let of_member = member
            .map(|name| self.marked(name, Marks::of(Mark::Member)))
            .transpose()?;
        let changes = of_container
            .into_iter()
            .chain(of_member)
            .reduce(|left, right| left & right);
        let hint = member.or(container.map(outermost)).unwrap_or_default();
        self.compare_all(
            &self.current_changes(changes.unwrap_or_default())?,
            hint,
            |declared| {
                declared
                    .owner()
                    .is_some_and(|owner| container.is_none_or(|wanted| wanted == owner))
                    && member.is_none_or(|wanted| wanted == declared.name)
            },
        )
    }

    /// Every declaration that one file change changes.
    pub fn declaration_changes_of(&self, change: &FileChange) -> Result<Vec<DeclarationChange>> {
        let is_source = FileKind::of(&change.path) == Some(FileKind::Source);
        self.compare(change, if is_source { "EXPORT" } else { "" }, |_| true)
    }

    /// The changes that create, delete or rename a header whose path (old or new) is `tail` or
    /// ends in `/tail`, ancestors first.
    pub fn header_changes(&self, tail: &str) -> Result<Vec<FileChange>> {
        let ends_so = |path: &String| {
            path.strip_suffix(tail)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        };
        let ids = RoaringBitmap::from_iter(self.values(&keys::header_file(tail))?);
        let mut changes = self.current_changes(ids)?;
        changes.retain(|change| {
            ends_so(&change.path) || change.old_path.as_ref().is_some_and(ends_so)
        });
        Ok(changes)
    }

    /// Where the headers and Kconfig files of a revision declare a name that is not a member, in
    /// path order. The first question about a revision whose history is not wholly indexed reads
    /// its headers.
    pub fn declared_at(
        &self,
        commit: Oid,
        name: &str,
        monitor: &dyn Monitor,
    ) -> Result<Vec<(String, Declared)>> {
        self.ensure_headers(commit, monitor)?;
        let paths = self.declaring_paths(name, Mark::Declared)?;
        self.read_at(commit, paths, name, |declared| is_named(declared, name))
    }

    /// As [`Self::declared_at`], for the members of a struct.
    pub fn members_at(
        &self,
        commit: Oid,
        container: &str,
        monitor: &dyn Monitor,
    ) -> Result<Vec<(String, Declared)>> {
        self.ensure_headers(commit, monitor)?;
        let paths = self.declaring_paths(container, Mark::Owner)?;
        self.read_at(commit, paths, outermost(container), |declared| {
            declared.owner() == Some(container)
        })
    }

    /// As [`Self::declared_at`], for the members of this name in any struct.
    pub fn members_named_at(
        &self,
        commit: Oid,
        member: &str,
        monitor: &dyn Monitor,
    ) -> Result<Vec<(String, Declared)>> {
        self.ensure_headers(commit, monitor)?;
        let paths = self.declaring_paths(member, Mark::Member)?;
        self.read_at(commit, paths, member, |declared| {
            declared.name == member && declared.owner().is_some()
        })
    }

    /// Where a revision exports a name. Sources are not surveyed, so this finds only an export that
    /// an indexed commit changed. `thorough` also reads the files that were changed near the name.
    pub fn exported_at(
        &self,
        commit: Oid,
        name: &str,
        thorough: bool,
        monitor: &dyn Monitor,
    ) -> Result<Vec<(String, Declared)>> {
        self.ensure_headers(commit, monitor)?;
        let marks = if thorough {
            Marks::IN_CODE
        } else {
            Marks::of(Mark::Declared)
        };
        let changes = self.marked(name, marks)?;
        let mut paths = std::collections::BTreeSet::new();
        for id in changes.iter().take(MAX_CHANGES_SEARCHED_FOR_EXPORT) {
            let change = self.change(id)?;
            paths.extend(change.old_path.into_iter().chain([change.path]));
        }
        let is_export = |it: &Declared| it.kind == DeclaredKind::Export && it.name == name;
        self.read_at(commit, paths.into_iter().collect(), name, is_export)
    }

    fn current_changes(&self, ids: RoaringBitmap) -> Result<Vec<FileChange>> {
        let ids = ids & self.snapshot()?.coverage.changes();
        let mut changes: Vec<_> = ids
            .iter()
            .map(|id| self.change(id))
            .collect::<Result<_>>()?;
        changes.sort_by_key(|change| change.commit);
        Ok(changes)
    }

    fn compare_all(
        &self,
        changes: &[FileChange],
        hint: &str,
        wanted: impl Fn(&Declared) -> bool + Sync,
    ) -> Result<Vec<DeclarationChange>> {
        let by_file = changes
            .par_iter()
            .map(|change| self.compare(change, hint, &wanted));
        Ok(by_file.collect::<Result<Vec<_>>>()?.concat())
    }

    fn compare(
        &self,
        change: &FileChange,
        hint: &str,
        wanted: impl Fn(&Declared) -> bool,
    ) -> Result<Vec<DeclarationChange>> {
        let read = |blob| self.declarations_of(&change.path, blob, hint, &wanted);
        let both = read(change.old_blob).and_then(|before| Ok((before, read(change.new_blob)?)));
        let (before, after) = or_absent(both)?;
        let pairs = pair_versions(&before, &after, change.old_path.is_some());
        let found = pairs.into_iter().map(|(before, after)| DeclarationChange {
            change: change.id,
            commit: change.commit,
            path: change.path.clone(),
            old_path: change.old_path.clone(),
            before,
            after,
        });
        Ok(found.collect())
    }

    /// The headers and Kconfig files that have ever been seen to declare the name, sorted.
    fn declaring_paths(&self, name: &str, mark: Mark) -> Result<Vec<String>> {
        let changes = self.marked(name, Marks::of(mark))?;
        let mut paths: Vec<String> = changes
            .iter()
            .map(|id| Ok(self.change(id)?.path))
            .collect::<Result<_>>()?;
        for id in self.values(&keys::surveyed(name))? {
            paths.push(self.read(|database| rows::path(database, id))?);
        }
        paths.retain(|path| FileKind::of(path).is_some_and(FileKind::is_surveyed));
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    fn read_at(
        &self,
        commit: Oid,
        paths: Vec<String>,
        hint: &str,
        wanted: impl Fn(&Declared) -> bool + Sync,
    ) -> Result<Vec<(String, Declared)>> {
        let mut blobs = or_absent(self.repo.blob_ids_at(commit, &paths))?;
        for (blob, path) in blobs.iter_mut().zip(&paths) {
            let is_private = !path.starts_with("include/") && !path.starts_with("arch/");
            let is_huge = |id: &mut Oid| {
                self.repo
                    .size_of(*id)
                    .is_ok_and(|size| size > LARGEST_PRIVATE_HEADER)
            };
            blob.take_if(|id| is_private && is_huge(id));
        }
        let by_file = blobs.par_iter().zip(&paths).map(|(blob, path)| {
            let found = or_absent(self.declarations_of(path, *blob, hint, &wanted))?;
            Ok(found
                .into_iter()
                .map(|declared| (path.clone(), declared))
                .collect::<Vec<_>>())
        });
        Ok(by_file.collect::<Result<Vec<_>>>()?.concat())
    }

    fn declarations_of(
        &self,
        path: &str,
        blob: Option<Oid>,
        hint: &str,
        wanted: impl Fn(&Declared) -> bool,
    ) -> Result<Vec<Declared>> {
        let Some((kind, blob)) = FileKind::of(path).zip(blob) else {
            return Ok(Vec::new());
        };
        let mut declarations = declarations_in(kind, &self.repo.blob(blob)?, hint);
        declarations.retain(wanted);
        Ok(declarations)
    }
}

fn is_named(declared: &Declared, name: &str) -> bool {
    declared.name == name && declared.owner().is_none()
}

/// The part of `outer.member` that is written in the file.
fn outermost(container: &str) -> &str {
    container
        .split_once('.')
        .map_or(container, |(outer, _)| outer)
}

/// Passes over what the clone lacks. A scope warns of a partial clone, and the files of a
/// rewritten branch are in no scope.
fn or_absent<T: Default>(read: Result<T>) -> Result<T> {
    match read {
        Err(Error::MissingObject(_)) => Ok(T::default()),
        other => other,
    }
}
