//! Names for commits: revisions, ranges and tags.

use git2::ErrorCode;

use super::Repo;
use crate::graph::{Discovery, Graph};
use crate::{Error, Monitor, Oid, Result};

/// The ancestors of `tips` that are not ancestors of `bases`, each commit being its own ancestor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitRange {
    pub tips: Vec<Oid>,
    pub bases: Vec<Oid>,
}

impl CommitRange {
    /// `from..to`.
    pub fn between(from: Oid, to: Oid) -> Self {
        Self {
            tips: vec![to],
            bases: vec![from],
        }
    }

    /// The whole history of `tip`.
    pub fn up_to(tip: Oid) -> Self {
        Self {
            tips: vec![tip],
            bases: Vec::new(),
        }
    }

    pub(crate) fn ends(&self) -> impl Iterator<Item = Oid> {
        self.bases.iter().chain(&self.tips).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Tag {
    pub name: String,
    pub commit: Oid,
}

impl Repo {
    /// The commit that a revision names, in any of git's notations.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        self.with_git(|git| {
            let commit = git
                .revparse_single(revision)
                .and_then(|found| found.peel_to_commit());
            commit
                .map(|commit| Oid::from_git(commit.id()))
                .map_err(|_| match revision {
                    "HEAD" => Error::NoCommits(self.path().to_owned()),
                    _ => Error::UnknownRevision {
                        revision: revision.to_owned(),
                        repository: self.path().to_owned(),
                    },
                })
        })
    }

    /// Reads `A..B`, `A...B` or `B`, where a missing end is HEAD. `None` is the history of HEAD.
    pub fn range(&self, text: Option<&str>) -> Result<CommitRange> {
        let text = text.unwrap_or_default().trim();
        let end = |name: &str| self.resolve(if name.is_empty() { "HEAD" } else { name });
        if let Some((left, right)) = text.split_once("...") {
            let tips = vec![end(left)?, end(right)?];
            let bases = self.merge_bases(tips[0], tips[1])?;
            Ok(CommitRange { tips, bases })
        } else if let Some((from, to)) = text.split_once("..") {
            Ok(CommitRange::between(end(from)?, end(to)?))
        } else {
            end(text).map(CommitRange::up_to)
        }
    }

    /// The tags that name commits, by name.
    pub(crate) fn tags_named(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Tag>> {
        self.with_git(|git| {
            let mut tags = Vec::new();
            for reference in git.references_glob("refs/tags/*")?.flatten() {
                let name = reference
                    .name()
                    .ok()
                    .and_then(|name| name.strip_prefix("refs/tags/"));
                if let Some(name) = name.filter(|name| wanted(name))
                    && let Ok(commit) = reference.peel_to_commit()
                {
                    tags.push(Tag {
                        name: name.to_owned(),
                        commit: Oid::from_git(commit.id()),
                    });
                }
            }
            tags.sort_by(|left, right| left.name.cmp(&right.name));
            Ok(tags)
        })
    }

    /// Whether `ancestor` is `descendant` or in its history. This walks the commits between
    /// them; [`crate::Index::is_ancestor`] does not.
    pub fn is_ancestor(&self, ancestor: Oid, descendant: Oid) -> Result<bool> {
        Ok(self.merge_bases(ancestor, descendant)?.contains(&ancestor))
    }

    /// The commits of a range, parents first, without an index. Dates play no part.
    pub fn walk(&self, range: &CommitRange, monitor: &dyn Monitor) -> Result<Vec<Oid>> {
        let mut graph = Graph::default();
        let found = Discovery::run(self, &mut graph, range.ends(), |_| Ok(None), monitor)?;
        let numbers = |ends: &[Oid]| ends.iter().map(|id| found.numbers[id]).collect::<Vec<_>>();
        let stretches = graph.between(&numbers(&range.bases), &numbers(&range.tips));
        Ok(stretches
            .into_iter()
            .flatten()
            .map(|number| found.commits[number as usize])
            .collect())
    }

    fn merge_bases(&self, left: Oid, right: Oid) -> Result<Vec<Oid>> {
        self.with_git(|git| match git.merge_bases(left.to_git(), right.to_git()) {
            Ok(bases) => Ok(bases.iter().copied().map(Oid::from_git).collect()),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(Vec::new()),
            Err(error) => Err(error.into()),
        })
    }
}
