//! Brings the stored commit graph and the list of releases up to date.
//!
//! The graph takes in all of HEAD and of every release, whatever range is indexed. Commits are
//! cheap to read, and a commit's first release then does not depend on what has been indexed.

use super::Writer;
use crate::graph::Discovery;
use crate::monitor::check_cancelled;
use crate::store::rows;
use crate::{Oid, Release, Result, release};

impl Writer<'_> {
    pub fn extend_outline(&self, wanted: impl Iterator<Item = Oid>) -> Result<()> {
        let snapshot = self.store.snapshot()?;
        let mut tips: Vec<Oid> = self
            .repo
            .resolve("HEAD")
            .into_iter()
            .chain(wanted)
            .collect();
        let stamp = release::tags_stamp(self.repo);
        let is_stale = stamp != snapshot.outline.tags_stamp;
        let tags = if is_stale {
            self.repo.releases()?
        } else {
            Vec::new()
        };
        tips.extend(tags.iter().map(|tag| tag.commit));

        let mut outline = snapshot.outline.clone();
        let first_new = outline.graph.len();
        let found = self.store.read(|database| {
            let _one_lock = database.unchecked_transaction()?;
            let known = |id| {
                if first_new == 0 {
                    Ok(None)
                } else {
                    rows::number_of(database, id)
                }
            };
            Discovery::run(
                self.repo,
                &mut outline.graph,
                tips.into_iter(),
                known,
                self.monitor,
            )
        })?;
        if found.commits.is_empty() && !is_stale {
            return Ok(());
        }
        if is_stale {
            let releases = tags
                .iter()
                .filter_map(|tag| Release::new(&tag.name, tag.commit, found.numbers[&tag.commit]));
            (outline.releases, outline.tags_stamp) = (releases.collect(), stamp);
        }
        let edge = self.repo.shallow_edge();
        let numbered = edge.iter().filter_map(|id| found.numbers.get(id));
        outline
            .shallow_edge
            .extend(numbered.filter(|&&number| number >= first_new));

        self.store.write(&self.lock, |database| {
            for (number, &id) in (first_new..).zip(&found.commits) {
                check_cancelled(self.monitor)?;
                rows::insert_node(database, number, id)?;
            }
            outline.save(database)
        })
    }
}
