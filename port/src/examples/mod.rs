//! Finds the file changes that show an issue's fix, and ranks their commits.

mod candidates;
mod consensus;
mod edit;
mod excerpt;
mod ranking;
mod reason;
mod score;

use std::sync::Arc;

use prequel_indexer::diff::Hunk;
use prequel_indexer::{CommitRecord, Declared, DeclaredKind, Error as HistoryError, FileChange};
use prequel_pql::{Error as MatchError, FileMatch, Matcher, Query, Site};
use prequel_reduce::Issue;
use rayon::prelude::*;

pub(crate) use consensus::Consensus;
pub(crate) use ranking::rank;

use crate::Result;
use crate::context::Context;
use crate::driver::Surroundings;
use crate::findings::is_signature_change;
use crate::timeline::{Event, Space, Story, Subject};
use edit::Edit;

/// How much of history is read for one issue.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The search stops with this many examples,
    pub examples: usize,
    /// or when this many file changes have been read,
    pub reads: usize,
    /// or, having some, at the first batch with none.
    pub stops_when_dry: bool,
}

impl Effort {
    /// Enough to tell what replaced a name.
    pub(crate) const GLANCE: Self = Self {
        examples: 16,
        reads: 64,
        stops_when_dry: true,
    };
    /// Enough to infer a rule, and to see the authors who disagree with it.
    pub const THOROUGH: Self = Self {
        examples: 96,
        reads: 1000,
        stops_when_dry: false,
    };

    /// Enough to pick the best `commits`, where 0 is all.
    pub fn for_commits(commits: usize) -> Self {
        match commits {
            0 => Self {
                examples: usize::MAX,
                reads: usize::MAX,
                stops_when_dry: false,
            },
            _ => Self {
                examples: commits.saturating_mul(4).max(64),
                reads: commits.saturating_mul(16).max(256),
                stops_when_dry: true,
            },
        }
    }
}

/// One file's change that matches an issue's query.
#[derive(Clone, Debug)]
pub struct Example {
    pub change: FileChange,
    pub commit: CommitRecord,
    /// The file, in the order of history also for a backport.
    pub before: Arc<[u8]>,
    pub after: Arc<[u8]>,
    pub hunks: Vec<Hunk>,
    /// Best first, and never empty.
    pub sites: Vec<Site>,
    /// From 0 to 1.
    pub score: f64,
    pub(crate) edit: Edit,
}

impl Example {
    /// The example in the direction of the port.
    pub(crate) fn oriented(&self, is_backport: bool) -> prequel_fix::Example {
        let (mut before, mut after) = (self.before.clone(), self.after.clone());
        let mut path = &self.change.path;
        if is_backport {
            (before, after) = (after, before);
            path = self.change.old_path.as_ref().unwrap_or(path);
        }
        let sure = self.sites.iter().filter(|site| site.types_known);
        let places = sure.filter_map(|site| {
            if is_backport {
                site.after.as_ref()
            } else {
                site.before.as_ref()
            }
        });
        prequel_fix::Example {
            path: path.clone(),
            commit: Some(prequel_fix::Citation {
                id: self.commit.id.to_string(),
                subject: self.commit.subject.clone(),
            }),
            before,
            after,
            lines: places.map(|place| place.lines.clone()).collect(),
        }
    }

    /// The templates give this name to the rule for a file that stops using the name altogether.
    fn drops_the_call(&self) -> bool {
        self.sites[0].rule == "dropped"
    }
}

/// What is known of an issue before its examples are looked for.
pub(crate) struct Search<'a> {
    pub context: &'a Context<'a>,
    pub issue: &'a Issue,
    pub query: &'a str,
    /// The change to the API that broke the driver.
    pub event: Option<&'a Event>,
    /// Every change on the way to the target's form.
    pub steps: &'a [Event],
    pub surroundings: Surroundings,
}

impl Search<'_> {
    /// The candidates are read in the order of their promise, a batch at a time.
    pub fn examples(&self, effort: Effort) -> Result<Vec<Example>> {
        const BATCH: usize = 32;
        if self.is_groundless()? {
            return Ok(Vec::new());
        }
        let query = Query::parse(self.query)?;
        let candidates = candidates::in_order(self, &query, effort.reads)?;
        let matcher = Matcher::new(&query, self.context.index.repo());
        let mut examples = Vec::new();
        for batch in candidates.chunks(BATCH) {
            if self.context.monitor.cancelled() {
                return Err(HistoryError::Cancelled.into());
            }
            let read = batch
                .par_iter()
                .map(|change| self.example(&matcher, change));
            let had = examples.len();
            examples.extend(read.collect::<Result<Vec<_>>>()?.into_iter().flatten());
            let has_dried_up = effort.stops_when_dry && had > 0 && examples.len() == had;
            if examples.len() >= effort.examples || has_dried_up {
                break;
            }
        }
        Ok(examples)
    }

    /// Where a signature is known not to have changed, each edit of a call had some other reason.
    /// A macro is different: it can change what it takes and keep its parameters.
    fn is_groundless(&self) -> Result<bool> {
        let is_unexplained = self.event.is_none() && is_signature_change(self.issue.kind);
        let Some(subject) = Subject::of(self.issue).filter(|_| is_unexplained) else {
            return Ok(false);
        };
        let Story {
            at_source,
            at_target,
            ..
        } = Story::of(self.context, &subject, Space::Ordinary)?;
        let is_kept = |old: &Declared| {
            old.kind != DeclaredKind::Macro
                && at_target.iter().any(|new| new.signature == old.signature)
        };
        Ok(!at_source.is_empty() && at_source.iter().all(is_kept))
    }

    fn example(&self, matcher: &Matcher, change: &FileChange) -> Result<Option<Example>> {
        let index = self.context.index;
        let FileMatch {
            before,
            after,
            hunks,
            sites,
        } = match matcher.candidate(index, change) {
            Ok(Some(found)) => found,
            Ok(None) => return Ok(None),
            // The scope has warned of a partial clone, and a file that exhausts the matcher's
            // limits is no example to show to anyone.
            Err(
                MatchError::History(HistoryError::MissingObject(_))
                | MatchError::TooManySteps { .. },
            ) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let name = self.issue.symbol.as_deref().unwrap_or_default();
        Ok(Some(Example {
            edit: Edit::of(self.context, [&before, &after], &hunks, &sites[0], name),
            commit: index.commit(change.commit)?,
            change: change.clone(),
            before: before.into(),
            after: after.into(),
            hunks,
            sites,
            score: 0.0,
        }))
    }

    /// From 1, for the API's own commit and those made with it, towards 0 over the years.
    fn nearness(&self, commit: &CommitRecord) -> f64 {
        const HALVED_AFTER_SECONDS: f64 = 90.0 * 86_400.0;
        self.event.map_or(0.5, |event| {
            let apart = event.commit.date.abs_diff(commit.date) as f64;
            let in_time = 1.0 / (1.0 + apart / HALVED_AFTER_SECONDS);
            in_time
                * if event.commit.author == commit.author {
                    1.0
                } else {
                    0.8
                }
        })
    }

    fn is_api_commit(&self, commit: &CommitRecord) -> bool {
        self.steps.iter().any(|step| step.number == commit.number)
    }
}
