//! Pairs a commit's deleted files with the added files that they became.
//!
//! As in git, a rename keeps at least half of the larger file. Unlike git, there is no limit on
//! the number of files: candidates are found through the lines that they share, not by trying
//! every pair. Files whose content is not indexed are paired only when identical.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ChangedFile, Content, FileKind, Objects};
use crate::{Error, Oid, Result};

const LEAST_PERCENT: u64 = 50;
/// A line in more deleted files than this is boilerplate, and suggests none of them.
const COMMON_LINE: usize = 32;
const CANDIDATES_COMPARED: usize = 4;

/// A possible rename, between positions in the list of files. The best sorts last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    percent: u64,
    same_name: bool,
    deleted: Reverse<usize>,
    added: Reverse<usize>,
}

pub(super) fn pair(objects: &Objects, mut files: Vec<ChangedFile>) -> Result<Vec<ChangedFile>> {
    if deleted(&files).next().is_none() || added(&files).next().is_none() {
        return Ok(files);
    }
    pair_identical(&mut files);
    for pair in similar_pairs(objects, &files)?.into_iter().rev() {
        join(&mut files, pair.deleted.0, pair.added.0);
    }
    files.retain(|file| file.old_blob.or(file.new_blob).is_some());
    Ok(files)
}

fn deleted(files: &[ChangedFile]) -> impl Iterator<Item = (usize, Oid)> {
    let numbered = files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.new_blob.is_none());
    numbered.filter_map(|(position, file)| Some((position, file.old_blob?)))
}

fn added(files: &[ChangedFile]) -> impl Iterator<Item = (usize, Oid)> {
    let numbered = files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.old_blob.is_none());
    numbered.filter_map(|(position, file)| Some((position, file.new_blob?)))
}

/// Moves the deleted file's content to the added one, unless either is taken.
fn join(files: &mut [ChangedFile], deleted: usize, added: usize) {
    if files[deleted].old_blob.is_some() && files[added].old_blob.is_none() {
        files[added].old_blob = files[deleted].old_blob.take();
        files[added].old_path = Some(files[deleted].path.clone());
    }
}

fn same_name(left: &ChangedFile, right: &ChangedFile) -> bool {
    left.path.rsplit('/').next() == right.path.rsplit('/').next()
}

fn pair_identical(files: &mut [ChangedFile]) {
    let mut by_content: FxHashMap<Oid, Vec<usize>> = FxHashMap::default();
    for (position, blob) in deleted(files) {
        by_content.entry(blob).or_default().push(position);
    }
    for (target, blob) in added(files).collect::<Vec<_>>() {
        let sources = by_content.get(&blob).into_iter().flatten().copied();
        let best = sources
            .filter(|&source| files[source].old_blob.is_some())
            .filter(|&source| files[source].kind() == files[target].kind())
            .min_by_key(|&source| !same_name(&files[source], &files[target]));
        if let Some(source) = best {
            join(files, source, target);
        }
    }
}

fn similar_pairs(objects: &Objects, files: &[ChangedFile]) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for kind in [FileKind::Source, FileKind::Header, FileKind::Kconfig] {
        let of_kind = |&(position, _): &(usize, Oid)| files[position].kind() == Some(kind);
        let targets: Vec<_> = added(files).filter(of_kind).collect();
        if targets.is_empty() {
            continue;
        }
        let sources = Sources::read(objects, deleted(files).filter(of_kind))?;
        if sources.files.is_empty() {
            continue;
        }
        for (target, blob) in targets {
            let lines = Lines::read(objects, blob)?;
            let scored = sources
                .likeliest(&lines)
                .map(|(source, source_lines)| Pair {
                    percent: lines.percent_shared(source_lines),
                    same_name: same_name(&files[*source], &files[target]),
                    deleted: Reverse(*source),
                    added: Reverse(target),
                });
            pairs.extend(scored.filter(|pair| pair.percent >= LEAST_PERCENT));
        }
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// A file as the sorted hashes and lengths of its lines.
struct Lines(Vec<(u32, u32)>);

impl Lines {
    fn read(objects: &Objects, blob: Oid) -> Result<Self> {
        let content = match objects.content(Some(blob)) {
            Err(Error::MissingObject(_)) => Content::default(),
            content => content?,
        };
        let mut lines: Vec<_> = imara_diff::sources::byte_lines(&content)
            .map(<[u8]>::trim_ascii_end)
            .map(|line| (FxBuildHasher.hash_one(line) as u32, line.len() as u32 + 1))
            .collect();
        lines.sort_unstable();
        Ok(Self(lines))
    }

    fn distinct(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0
            .chunk_by(|left, right| left == right)
            .map(|same| same[0])
    }

    fn bytes(&self) -> u64 {
        self.0.iter().map(|&(_, length)| u64::from(length)).sum()
    }

    fn percent_shared(&self, other: &Self) -> u64 {
        let mut theirs = other.0.iter().peekable();
        let mut shared = 0;
        for line in &self.0 {
            while theirs.next_if(|&their| their < line).is_some() {}
            if theirs.next_if_eq(&line).is_some() {
                shared += u64::from(line.1);
            }
        }
        shared * 100 / self.bytes().max(other.bytes()).max(1)
    }
}

/// The deleted files, and which of them have each line.
#[derive(Default)]
struct Sources {
    files: Vec<(usize, Lines)>,
    holders: Vec<(u32, u32)>,
}

impl Sources {
    fn read(objects: &Objects, deleted: impl Iterator<Item = (usize, Oid)>) -> Result<Self> {
        let mut sources = Self::default();
        for (number, (position, blob)) in (0..).zip(deleted) {
            let lines = Lines::read(objects, blob)?;
            sources
                .holders
                .extend(lines.distinct().map(|(hash, _)| (hash, number)));
            sources.files.push((position, lines));
        }
        sources.holders.sort_unstable();
        Ok(sources)
    }

    fn likeliest(&self, target: &Lines) -> impl Iterator<Item = &(usize, Lines)> {
        let mut votes: FxHashMap<u32, u64> = FxHashMap::default();
        for (hash, length) in target.distinct() {
            let from = &self.holders[self.holders.partition_point(|holder| holder.0 < hash)..];
            if from.get(COMMON_LINE).is_none_or(|holder| holder.0 != hash) {
                for holder in from.iter().take_while(|holder| holder.0 == hash) {
                    *votes.entry(holder.1).or_default() += u64::from(length);
                }
            }
        }
        let mut ranked: Vec<_> = votes.into_iter().collect();
        ranked.sort_unstable_by_key(|&(number, bytes)| (Reverse(bytes), number));
        ranked.truncate(CANDIDATES_COMPARED);
        ranked
            .into_iter()
            .map(|(number, _)| &self.files[number as usize])
    }
}
