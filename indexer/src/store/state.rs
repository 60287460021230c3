//! What an index knows as a whole. It is loaded at once, so all of it is small.

use std::ops::Range;

use roaring::RoaringBitmap;
use rusqlite::{Connection, params};

use super::codec::{seal, unseal, words, words_to_bytes};
use super::corrupt;
use crate::graph::Graph;
use crate::{ChangeId, CommitNumber, Oid, Release, Result};

/// Consecutive indexed commits whose changes have consecutive ids.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub commits: Range<CommitNumber>,
    pub changes: Range<ChangeId>,
}

/// An object that a commit needs, and that the clone lacked when the commit was indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gap {
    pub commit: CommitNumber,
    pub object: Oid,
}

/// The shape of history and the names in it.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub graph: Graph,
    /// The commits whose parents a shallow clone left out.
    pub shallow_edge: RoaringBitmap,
    pub releases: Vec<Release>,
    /// Identifies the state of the tags from which `releases` was read.
    pub tags_stamp: String,
}

/// How much of history has been read.
#[derive(Clone, Default)]
pub(crate) struct Coverage {
    pub next_change: ChangeId,
    pub spans: Vec<Span>,
    /// Changes that queries pass over: those to Kconfig files, and those with a gap.
    pub unqueried: RoaringBitmap,
    pub gaps: Vec<Gap>,
    /// Commits all of whose headers have their names posted.
    pub surveyed: RoaringBitmap,
}

impl Outline {
    pub fn load(database: &Connection) -> Result<Self> {
        let (tags_stamp, releases) = load(database, "releases", |data| {
            let mut lines = str::from_utf8(data).ok()?.lines();
            let stamp = lines.next()?.to_owned();
            Some((stamp, lines.map(release_from_line).collect::<Option<_>>()?))
        })?;
        Ok(Self {
            graph: load(database, "graph", |data| {
                Graph::from_words(&words(data).collect::<Vec<_>>())
            })?,
            shallow_edge: load_bitmap(database, "shallow edge")?,
            releases,
            tags_stamp,
        })
    }

    pub fn save(&self, database: &Connection) -> Result<()> {
        let mut releases = format!("{}\n", self.tags_stamp);
        for Release {
            name,
            commit,
            number,
            ..
        } in &self.releases
        {
            releases += &format!("{name} {commit} {number}\n");
        }
        save(database, "releases", releases.into_bytes())?;
        save(database, "graph", words_to_bytes(&self.graph.to_words()))?;
        save_bitmap(database, "shallow edge", &self.shallow_edge)
    }
}

fn release_from_line(line: &str) -> Option<Release> {
    let mut fields = line.split(' ');
    Release::new(
        fields.next()?,
        Oid::from_hex(fields.next()?)?,
        fields.next()?.parse().ok()?,
    )
}

impl Coverage {
    pub fn load(database: &Connection) -> Result<Self> {
        let (next_change, spans) = load(database, "spans", |data| {
            let words: Vec<u32> = words(data).collect();
            let (&next_change, bounds) = words.split_first()?;
            let span = |&[first, end, first_change, end_change]: &[u32; 4]| Span {
                commits: first..end,
                changes: first_change..end_change,
            };
            Some((next_change, bounds.as_chunks().0.iter().map(span).collect()))
        })?;
        let gaps = load(database, "gaps", |data| {
            let gap = |record: &[u8]| {
                let (&commit, object) = record.split_first_chunk()?;
                Some(Gap {
                    commit: u32::from_le_bytes(commit),
                    object: Oid::from_bytes(object)?,
                })
            };
            data.chunks(size_of::<u32>() + Oid::BYTES)
                .map(gap)
                .collect()
        })?;
        Ok(Self {
            next_change,
            spans,
            unqueried: load_bitmap(database, "unqueried")?,
            gaps,
            surveyed: load_bitmap(database, "surveyed")?,
        })
    }

    pub fn save(&self, database: &Connection) -> Result<()> {
        let mut spans = vec![self.next_change];
        for Span { commits, changes } in &self.spans {
            spans.extend([commits.start, commits.end, changes.start, changes.end]);
        }
        let gap = |gap: &Gap| [&gap.commit.to_le_bytes(), gap.object.as_bytes()].concat();
        save(database, "spans", words_to_bytes(&spans))?;
        save(database, "gaps", self.gaps.iter().flat_map(gap).collect())?;
        save_bitmap(database, "unqueried", &self.unqueried)?;
        save_bitmap(database, "surveyed", &self.surveyed)
    }

    pub fn commits(&self) -> RoaringBitmap {
        bitmap_of(self.spans.iter().map(|span| span.commits.clone()))
    }

    /// Leaves out the first ids of commits that were read again once their gaps had filled.
    pub fn changes(&self) -> RoaringBitmap {
        bitmap_of(self.spans.iter().map(|span| span.changes.clone()))
    }

    /// Records a commit whose changes take the next `count` ids.
    pub fn add(&mut self, commit: CommitNumber, count: u32) {
        let changes = self.next_change..self.next_change + count;
        self.next_change = changes.end;
        match self.spans.last_mut() {
            Some(last) if last.commits.end == commit && last.changes.end == changes.start => {
                (last.commits.end, last.changes.end) = (commit + 1, changes.end);
            }
            _ => self.spans.push(Span {
                commits: commit..commit + 1,
                changes,
            }),
        }
    }

    /// Makes an indexed commit, which has these changes, unindexed.
    pub fn remove(&mut self, commit: CommitNumber, changes: Range<ChangeId>) {
        if let Some(span) = self
            .spans
            .iter_mut()
            .find(|span| span.commits.contains(&commit))
        {
            let later = Span {
                commits: commit + 1..span.commits.end,
                changes: changes.end..span.changes.end,
            };
            (span.commits.end, span.changes.end) = (commit, changes.start);
            self.spans.push(later);
            self.spans.retain(|span| !span.commits.is_empty());
        }
    }
}

pub(crate) fn bitmap_of(ranges: impl IntoIterator<Item = Range<u32>>) -> RoaringBitmap {
    let mut bitmap = RoaringBitmap::new();
    for range in ranges {
        bitmap.insert_range(range);
    }
    bitmap
}

fn load<T>(database: &Connection, name: &str, parse: impl Fn(&[u8]) -> Option<T>) -> Result<T> {
    let mut select = database.prepare_cached("SELECT data FROM state WHERE name = ?")?;
    let mut rows = select.query([name])?;
    let data = rows.next()?.map(|row| unseal(row, 0)).transpose()?;
    data.and_then(parse)
        .ok_or_else(|| corrupt(format!("its record of {name} is unreadable")))
}

fn save(database: &Connection, name: &str, data: Vec<u8>) -> Result<()> {
    database.execute(
        "INSERT OR REPLACE INTO state VALUES (?, ?)",
        params![name, seal(data)],
    )?;
    Ok(())
}

fn load_bitmap(database: &Connection, name: &str) -> Result<RoaringBitmap> {
    load(database, name, |data| {
        RoaringBitmap::deserialize_from(data).ok()
    })
}

fn save_bitmap(database: &Connection, name: &str, bitmap: &RoaringBitmap) -> Result<()> {
    let mut data = Vec::new();
    bitmap
        .serialize_into(&mut data)
        .expect("writing to memory cannot fail");
    save(database, name, data)
}
