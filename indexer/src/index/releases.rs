//! The first release of each commit.

use std::ops::Range;
use std::sync::Arc;

use roaring::RoaringBitmap;

use super::Index;
use crate::build::Writer;
use crate::pool::locked;
use crate::store::{Snapshot, Store};
use crate::{CommitNumber, Release, Result, Unwatched, release};

pub(super) struct ReleaseMap {
    /// What the map was made from.
    snapshot: Arc<Snapshot>,
    tags_stamp: String,
    releases: Vec<Release>,
    /// Ascending stretches of commits, each with the position of its first release.
    stretches: Vec<(Range<CommitNumber>, usize)>,
}

impl Index {
    /// In the order of their versions, with release candidates.
    pub fn releases(&self) -> Result<Vec<Release>> {
        Ok(self.release_map()?.releases.clone())
    }

    /// The lowest final release that contains the commit, or failing that the lowest candidate.
    pub fn release_of(&self, commit: CommitNumber) -> Result<Option<String>> {
        let map = self.release_map()?;
        let position = map
            .stretches
            .partition_point(|(stretch, _)| stretch.end <= commit);
        let found = map
            .stretches
            .get(position)
            .filter(|(stretch, _)| stretch.contains(&commit));
        Ok(found.map(|&(_, release)| map.releases[release].name.clone()))
    }

    /// Each release, with the commits whose [`Self::release_of`] it is.
    pub fn release_commits(&self) -> Result<Vec<(Release, RoaringBitmap)>> {
        let map = self.release_map()?;
        let mut commits = vec![RoaringBitmap::new(); map.releases.len()];
        for (stretch, release) in &map.stretches {
            commits[*release].insert_range(stretch.clone());
        }
        Ok(map.releases.iter().cloned().zip(commits).collect())
    }

    fn release_map(&self) -> Result<Arc<ReleaseMap>> {
        let store = self.store()?;
        let tags_stamp = release::tags_stamp(&self.repo);
        let mut cached = locked(&self.releases);
        let mut snapshot = store.snapshot()?;
        let is_current = |map: &&Arc<ReleaseMap>| {
            Arc::ptr_eq(&map.snapshot, &snapshot) && map.tags_stamp == tags_stamp
        };
        if let Some(map) = cached.as_ref().filter(is_current) {
            return Ok(Arc::clone(map));
        }
        if snapshot.outline.tags_stamp != tags_stamp {
            self.try_to_store_releases(&store);
            snapshot = store.snapshot()?;
        }
        let releases = if snapshot.outline.tags_stamp == tags_stamp {
            snapshot.outline.releases.clone()
        } else {
            self.releases_in_graph(&snapshot)?
        };
        let stretches = first_releases(&snapshot, &releases);
        let map = ReleaseMap {
            snapshot,
            tags_stamp,
            releases,
            stretches,
        };
        Ok(Arc::clone(cached.insert(Arc::new(map))))
    }

    /// An index that is read-only or busy still answers, from the tags themselves.
    fn try_to_store_releases(&self, store: &Arc<Store>) {
        if let Ok(Some(lock)) = self.place.try_lock() {
            let store = Arc::clone(store);
            let writer = Writer {
                repo: &self.repo,
                store,
                lock,
                jobs: None,
                monitor: &Unwatched,
            };
            writer.extend_outline(std::iter::empty()).ok();
        }
    }

    fn releases_in_graph(&self, snapshot: &Snapshot) -> Result<Vec<Release>> {
        let mut releases = Vec::new();
        for tag in self.repo.releases()? {
            let number = self
                .number_of(tag.commit)?
                .filter(|&number| number < snapshot.outline.graph.len());
            releases.extend(number.and_then(|number| Release::new(&tag.name, tag.commit, number)));
        }
        Ok(releases)
    }
}

fn first_releases(snapshot: &Snapshot, releases: &[Release]) -> Vec<(Range<CommitNumber>, usize)> {
    let mut order: Vec<_> = releases.iter().enumerate().collect();
    order.sort_by_key(|(_, release)| !release.is_final);
    let mut walk = snapshot.outline.graph.walk();
    let mut stretches = Vec::new();
    for (position, release) in order {
        stretches.extend(
            walk.reach(&[release.number])
                .into_iter()
                .map(|stretch| (stretch, position)),
        );
    }
    stretches.sort_unstable_by_key(|(stretch, _)| stretch.start);
    stretches
}
