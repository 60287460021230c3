//! Learns from a rebuild of the patched driver: which fixes to withdraw, and what was hidden.

use prequel_indexer::{Index, Monitor};
use prequel_port::PortIssue;
use prequel_reduce::Kind;

use super::Patcher;
use super::job::{Job, State};
use super::lines::{Lines, touch};
use crate::Result;

/// What the latest rebuild showed.
pub struct Build {
    pub succeeded: bool,
    /// The files that the compiler is known to have read to the end.
    pub read_through: Vec<String>,
}

impl Patcher {
    /// Takes the issues of a build of [`Patcher::files`] without guards, and tells whether the
    /// patch has changed, and so needs another build.
    pub fn review(
        &mut self,
        index: &Index,
        issues: Vec<PortIssue>,
        succeeded: bool,
        monitor: &dyn Monitor,
    ) -> Result<bool> {
        let before = self.changed.clone();
        self.last_build = Some(Build {
            succeeded,
            read_through: read_through(&issues),
        });
        let known = self.jobs.len();
        let mut must_redo = false;
        for issue in issues {
            must_redo |= self.take(issue);
        }
        if must_redo {
            self.forget_fixes();
        }
        self.solve(index, monitor)?;
        if self.withdraw_causes_of(known) {
            self.forget_fixes();
            self.solve(index, monitor)?;
        }
        Ok(self.changed != before)
    }

    /// Records a build of the guarded files, which can only confirm the patch or fail.
    pub fn record_guarded_build(&mut self, succeeded: bool) {
        if self
            .last_build
            .as_ref()
            .is_some_and(|build| build.succeeded)
            && !succeeded
        {
            self.report
                .warnings
                .push("the patched driver builds without the guards, but not with them".into());
            self.last_build = Some(Build {
                succeeded,
                read_through: Vec::new(),
            });
        }
    }

    /// Tells whether the fixes made so far must be made again.
    fn take(&mut self, mut issue: PortIssue) -> bool {
        let places = self.places_of(&issue);
        let Some(job) = self.jobs.iter_mut().find(|job| job.is_same(&issue)) else {
            for (location, (_, lines)) in issue.issue.locations.iter_mut().zip(&places) {
                location.line = lines.start;
            }
            self.jobs.push(Job {
                issue,
                reported: places,
                is_late: true,
                state: State::Untried,
            });
            return false;
        };
        let is_known = |(path, lines): &(String, Lines)| {
            job.reported
                .iter()
                .any(|(own, known)| own == path && touch(known, lines))
        };
        let (old, new): (Vec<_>, Vec<_>) = places.into_iter().partition(is_known);
        if job.applied().is_some() && (new.is_empty() || !old.is_empty()) {
            job.state =
                State::Withdrawn("The edit was tried, and the build still had this issue.".into());
            return true;
        }
        let is_news = !new.is_empty();
        job.reported.extend(new);
        is_news
    }

    /// Withdraws each fix that led to one of the jobs from `first` on, unless that has a fix too.
    fn withdraw_causes_of(&mut self, first: usize) -> bool {
        let mut withdrew = false;
        for late in (first..self.jobs.len()).rev() {
            if self.jobs[late].applied().is_some() || self.was_there_before(&self.jobs[late]) {
                continue;
            }
            let Job {
                reported, issue, ..
            } = &self.jobs[late];
            let is_cause = |job: &usize| {
                self.jobs[*job]
                    .applied()
                    .is_some_and(|applied| applied.touches(reported))
            };
            let Some(cause) = (0..first).rfind(is_cause) else {
                continue;
            };
            self.jobs[cause].state = State::Withdrawn(format!(
                "The edit was tried, and led to another issue: {}",
                issue.issue.summary
            ));
            self.jobs.remove(late);
            withdrew = true;
        }
        withdrew
    }

    /// Whether the user's own line has a name that the target lacks, so that no edit brought it.
    fn was_there_before(&self, job: &Job) -> bool {
        use Kind::{
            MissingInclude, UnknownField, UnknownFunction, UnknownIdentifier, UnknownMember,
            UnknownType,
        };
        let issue = &job.issue.issue;
        let has_symbol = |(path, lines): &(String, Lines)| {
            self.original.get(path).is_some_and(|text| {
                let mut own = text
                    .split(|&byte| byte == b'\n')
                    .skip(lines.start.saturating_sub(1) as usize)
                    .take(lines.len());
                own.any(|line| {
                    prequel_syntax::lexer::identifiers(line)
                        .any(|name| Some(name) == issue.symbol.as_deref().map(str::as_bytes))
                })
            })
        };
        matches!(
            issue.kind,
            MissingInclude
                | UnknownField
                | UnknownFunction
                | UnknownIdentifier
                | UnknownMember
                | UnknownType
        ) && job.reported.iter().any(has_symbol)
    }

    fn forget_fixes(&mut self) {
        self.changed.clear();
        self.order.clear();
        for job in self
            .jobs
            .iter_mut()
            .filter(|job| !matches!(job.state, State::Withdrawn(_)))
        {
            job.state = State::Untried;
        }
    }
}

/// The files with an issue, less those where a missing header stopped the compiler.
fn read_through(issues: &[PortIssue]) -> Vec<String> {
    let files = |fatal: bool| {
        let of_sort = issues.iter().filter(move |found| {
            matches!(found.issue.kind, Kind::MissingHeader | Kind::BuildSetup) == fatal
        });
        of_sort
            .flat_map(|found| &found.issue.locations)
            .map(|location| &location.file)
    };
    files(false)
        .filter(|file| files(true).all(|stopped| stopped != *file))
        .cloned()
        .collect()
}
