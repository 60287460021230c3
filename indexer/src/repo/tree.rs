//! Looks into and compares trees, on their raw bytes: most entries are the same, and go unparsed.

use std::cmp::Ordering;

use super::{ChangedFile, Content, Objects};
use crate::{Error, Oid, Result};

/// PATH_MAX, which also bounds the depth of recursion.
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeFile {
    pub path: String,
    pub blob: Oid,
}

#[derive(Clone, Copy)]
struct Entry<'tree> {
    raw: &'tree [u8],
}

impl<'tree> Entry<'tree> {
    /// The first entry of `rest`, which is what remains of the tree `owner`.
    fn first(rest: &'tree [u8], owner: Option<Oid>) -> Result<Option<Self>> {
        let Some(owner) = owner.filter(|_| !rest.is_empty()) else {
            return Ok(None);
        };
        let raw = memchr::memchr(0, rest).and_then(|end| rest.get(..end + 1 + Oid::BYTES));
        raw.map(|raw| Some(Self { raw }))
            .ok_or(Error::DamagedObject(owner))
    }

    fn name(self) -> &'tree [u8] {
        let mode_and_name = &self.raw[..self.raw.len() - 1 - Oid::BYTES];
        let mut parts = mode_and_name.splitn(2, |&byte| byte == b' ');
        parts.nth(1).unwrap_or_default()
    }

    fn id(self) -> Option<Oid> {
        Oid::from_bytes(&self.raw[self.raw.len() - Oid::BYTES..])
    }

    fn folder(self) -> Option<Oid> {
        (self.id()).filter(|_| self.raw.starts_with(b"4") || self.raw.starts_with(b"04"))
    }

    /// Links and submodules are neither files nor folders.
    fn file(self) -> Option<Oid> {
        self.id().filter(|_| self.raw.starts_with(b"10"))
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(self, other: Self) -> Ordering {
        let key = |entry: Self| entry.name().iter().chain(entry.folder().map(|_| &b'/'));
        key(self).cmp(key(other))
    }
}

impl Objects<'_> {
    pub fn blob_id_at(&mut self, commit: Oid, path: &str) -> Result<Option<Oid>> {
        self.blob_id_in(self.commit(commit)?.tree, path)
    }

    pub fn blob_id_in(&mut self, root: Oid, path: &str) -> Result<Option<Oid>> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        match self.folder_in(root, folder)? {
            Some(tree) => self.find(tree, name, |entry| entry.file()),
            None => Ok(None),
        }
    }

    pub fn files_at(&mut self, commit: Oid, folder: &str) -> Result<Vec<TreeFile>> {
        let tree = self.folder_in(self.commit(commit)?.tree, folder)?;
        let mut prefix = folder.trim_matches('/').to_owned();
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let mut files = Vec::new();
        self.compare(&mut prefix, None, tree, &mut files)?;
        let as_file = |file: ChangedFile| {
            file.new_blob.map(|blob| TreeFile {
                path: file.path,
                blob,
            })
        };
        Ok(files.into_iter().filter_map(as_file).collect())
    }

    /// The files whose content differs between two root trees, with renames not yet paired.
    pub fn diff_trees(&mut self, old: Option<Oid>, new: Oid) -> Result<Vec<ChangedFile>> {
        let mut files = Vec::new();
        self.compare(&mut String::new(), old, Some(new), &mut files)?;
        Ok(files)
    }

    /// The files of a merge whose content is that of no parent, each against the first parent.
    pub fn merged_files(&mut self, parents: &[Oid], merged: Oid) -> Result<Vec<ChangedFile>> {
        let mut files = Vec::new();
        let parents: Vec<_> = parents.iter().copied().map(Some).collect();
        self.compare_merged("", &parents, merged, &mut files)?;
        Ok(files)
    }

    fn folder_in(&mut self, root: Oid, folder: &str) -> Result<Option<Oid>> {
        let mut tree = root;
        for name in folder.split('/').filter(|name| !name.is_empty()) {
            match self.find(tree, name, |entry| entry.folder())? {
                Some(inner) => tree = inner,
                None => return Ok(None),
            }
        }
        Ok(Some(tree))
    }

    fn find(
        &mut self,
        id: Oid,
        name: &str,
        wanted: fn(Entry) -> Option<Oid>,
    ) -> Result<Option<Oid>> {
        let tree = self.tree(id)?;
        let mut rest = &tree[..];
        while let Some(entry) = Entry::first(rest, Some(id))? {
            if entry.name() == name.as_bytes() {
                return Ok(wanted(entry));
            }
            rest = &rest[entry.raw.len()..];
        }
        Ok(None)
    }

    fn tree_or_empty(&mut self, id: Option<Oid>, prefix: &str) -> Result<Content> {
        match id {
            Some(id) if prefix.len() > LONGEST_PATH => Err(Error::DamagedObject(id)),
            Some(id) => self.tree(id),
            None => Ok(Content::default()),
        }
    }

    fn compare(
        &mut self,
        prefix: &mut String,
        old: Option<Oid>,
        new: Option<Oid>,
        files: &mut Vec<ChangedFile>,
    ) -> Result<()> {
        let (old_tree, new_tree) = (
            self.tree_or_empty(old, prefix)?,
            self.tree_or_empty(new, prefix)?,
        );
        let (mut old_rest, mut new_rest) = (&old_tree[..], &new_tree[..]);
        while let Some((before, after)) = next_difference(&mut old_rest, old, &mut new_rest, new)? {
            let prefix_length = prefix.len();
            prefix.push_str(&prequel_syntax::text(
                after.or(before).map(Entry::name).unwrap_or_default(),
            ));
            let folders = (
                before.and_then(Entry::folder),
                after.and_then(Entry::folder),
            );
            let blobs = (before.and_then(Entry::file), after.and_then(Entry::file));
            if folders.0 != folders.1 {
                prefix.push('/');
                self.compare(prefix, folders.0, folders.1, files)?;
            } else if blobs.0 != blobs.1 {
                files.push(ChangedFile::new(prefix.clone(), blobs.0, blobs.1));
            }
            prefix.truncate(prefix_length);
        }
        Ok(())
    }

    fn compare_merged(
        &mut self,
        prefix: &str,
        parents: &[Option<Oid>],
        merged: Oid,
        files: &mut Vec<ChangedFile>,
    ) -> Result<()> {
        if parents.contains(&Some(merged)) {
            return Ok(());
        }
        let first = parents[0];
        let (old_tree, new_tree) = (
            self.tree_or_empty(first, prefix)?,
            self.tree_or_empty(Some(merged), prefix)?,
        );
        let (mut old_rest, mut new_rest) = (&old_tree[..], &new_tree[..]);
        while let Some((before, after)) =
            next_difference(&mut old_rest, first, &mut new_rest, Some(merged))?
        {
            let Some(after) = after else { continue };
            let name = prequel_syntax::text(after.name());
            let wanted: fn(Entry) -> Option<Oid> = match after.folder() {
                Some(_) => |entry| entry.folder(),
                None => |entry| entry.file(),
            };
            let mut versions = vec![before.and_then(wanted)];
            for parent in &parents[1..] {
                versions.push(parent.map_or(Ok(None), |tree| self.find(tree, &name, wanted))?);
            }
            if let Some(folder) = after.folder() {
                self.compare_merged(&format!("{prefix}{name}/"), &versions, folder, files)?;
            } else if after.file().is_some() && !versions.contains(&after.file()) {
                files.push(ChangedFile::new(
                    format!("{prefix}{name}"),
                    versions[0],
                    after.file(),
                ));
            }
        }
        Ok(())
    }
}

type Difference<'tree> = (Option<Entry<'tree>>, Option<Entry<'tree>>);

/// Moves past the next name whose entries differ, and gives its entry in each tree.
fn next_difference<'tree>(
    old_rest: &mut &'tree [u8],
    old: Option<Oid>,
    new_rest: &mut &'tree [u8],
    new: Option<Oid>,
) -> Result<Option<Difference<'tree>>> {
    let mut before = Entry::first(old_rest, old)?;
    while let Some(same) = before.filter(|entry| new_rest.starts_with(entry.raw)) {
        *old_rest = &old_rest[same.raw.len()..];
        *new_rest = &new_rest[same.raw.len()..];
        before = Entry::first(old_rest, old)?;
    }
    let after = Entry::first(new_rest, new)?;
    let (before, after) = match before.zip(after).map(|(left, right)| left.order(right)) {
        Some(Ordering::Less) => (before, None),
        Some(Ordering::Greater) => (None, after),
        _ => (before, after),
    };
    *old_rest = &old_rest[before.map_or(0, |entry| entry.raw.len())..];
    *new_rest = &new_rest[after.map_or(0, |entry| entry.raw.len())..];
    Ok(before.or(after).map(|_| (before, after)))
}
