//! Makes the jobs' fixes, and withdraws those that a build shows to do harm.

use prequel_fix::{Api, Applied, Draft, Lines, Safety, mentions};
use prequel_reduce::{Issue, Kind};

use super::job::{Job, Origin, State, meet};
use super::migrations::SKIP;
use super::patcher::Patcher;
use crate::diagnosis::Cause;
use crate::{Error, Result};

impl Patcher<'_, '_> {
    /// Makes all the fixes anew, and withdraws those that led to an issue with no fix.
    pub fn solve(&mut self) -> Result<()> {
        self.solve_with_known_ways()?;
        while self.learn_from_examples()? {
            self.redraft()?;
        }
        Ok(())
    }

    /// Learns again where what headers alone gave has not served. False if there is no such job.
    fn learn_from_examples(&mut self) -> Result<bool> {
        let mut has_learnt = false;
        for at in 0..self.jobs.len() {
            let job = &self.jobs[at];
            let has_served = match &job.state {
                State::Applied(applied) => applied.safety != Safety::Review,
                State::Refused(_) => false,
                _ => true,
            };
            let unchosen = job
                .migration
                .as_ref()
                .filter(|it| self.finder.choice(it).is_none());
            let Some(known) = unchosen.filter(|_| !has_served) else {
                continue;
            };
            let cause = Cause {
                api: known.api.clone(),
                trouble: known.trouble,
            };
            if self.finder.ask_for_examples(&cause) {
                let mut issue = job.issue.clone();
                self.jobs[at].migration = Some(self.migration_for(&cause, &mut issue)?);
                self.jobs[at].issue = issue;
                has_learnt = true;
            }
        }
        Ok(has_learnt)
    }

    fn solve_with_known_ways(&mut self) -> Result<()> {
        let new: Vec<usize> = (0..self.jobs.len())
            .filter(|&at| matches!(self.jobs[at].state, State::Untried))
            .collect();
        for at in new {
            self.jobs[at].origin = self.origin_of(&self.jobs[at]);
        }
        self.forget_orphans();
        self.redraft()?;
        let harm = |late: &Job| {
            let origin = late.origin.clone().filter(|_| late.applied().is_none())?;
            let is_harm = !late.is_cured || matches!(late.state, State::Refused(_));
            let summary = &late.issue.issue.summary;
            is_harm.then(|| {
                (
                    origin,
                    format!("The edit was tried, and led to another issue: {summary}"),
                )
            })
        };
        let harms: Vec<(Origin, String)> = self.jobs.iter().filter_map(harm).collect();
        if harms.is_empty() {
            return Ok(());
        }
        for (origin, reason) in harms {
            if let Some(cause) = self.jobs.iter_mut().find(|job| job.is_source_of(&origin)) {
                cause.rejected.push((origin.way, reason));
            }
        }
        self.forget_orphans();
        self.redraft()
    }

    /// The last edit to the place of an issue that a later build showed.
    fn origin_of(&self, late: &Job) -> Option<Origin> {
        let mut edits = self
            .jobs
            .iter()
            .filter_map(|job| Some((job, job.applied()?)));
        let (job, applied) = edits.rfind(|(_, own)| meet(&own.touched, &late.places))?;
        (!self.was_there_before(late)).then_some(Origin {
            migration: job.migration.as_ref()?.id(),
            way: applied.way.id(),
        })
    }

    /// Drops the issues that came of an edit that has been withdrawn.
    fn forget_orphans(&mut self) {
        let is_orphan = |jobs: &[Job], late: &Job| {
            late.origin.as_ref().is_some_and(|origin| {
                let cause = jobs.iter().find(|job| job.is_source_of(origin));
                cause.is_none_or(|job| job.rejected.iter().any(|(way, _)| *way == origin.way))
            })
        };
        while let Some(at) = self.jobs.iter().position(|job| is_orphan(&self.jobs, job)) {
            self.jobs.remove(at);
        }
    }

    /// Whether the user's own line uses an API that changed, so that no edit brought the issue.
    fn was_there_before(&self, job: &Job) -> bool {
        let (pair, Some(migration)) = (self.finder.pair, &job.migration) else {
            return false;
        };
        let has_name = |(path, lines): &(String, Lines)| {
            self.driver.text(path).is_some_and(|text| {
                let index = prequel_syntax::LineIndex::new(&text);
                mentions(
                    &text[index.offset(lines.start.saturating_sub(2))..index.offset(lines.end + 2)],
                    migration.api.name(),
                )
            })
        };
        // A header that the compiler used to bring is in neither kernel.
        let has_changed = matches!(migration.api, Api::Header(_))
            || migration.api.is_in(&pair.old) && migration.api.has_changed(&pair.old, &pair.new);
        has_changed && job.places.iter().any(has_name)
    }

    fn redraft(&mut self) -> Result<()> {
        let Some(mut draft) = self.start().cloned() else {
            return Ok(());
        };
        self.order.clear();
        let mut queue: Vec<usize> = (0..self.jobs.len()).collect();
        queue.sort_by_key(|&job| self.jobs[job].turn(self.finder.pair.is_backport()));
        let total = queue.len() as u64;
        // One fix may clear the way for another, so those refused are tried again while any is made.
        loop {
            let made = self.order.len();
            for &number in &queue {
                self.tools
                    .monitor
                    .progress("Making the fixes", self.order.len() as u64, total);
                self.finder.pair.check()?;
                let state = self.attempt(&self.jobs[number], &mut draft)?;
                self.order
                    .extend(matches!(state, State::Applied(_)).then_some(number));
                self.jobs[number].state = state;
            }
            queue.retain(|&job| match self.jobs[job].state {
                State::Idle => self.jobs[job].origin.is_some(),
                ref state => matches!(state, State::Refused(_)),
            });
            if queue.is_empty() || self.order.len() == made {
                break;
            }
        }
        self.draft = Some(draft);
        Ok(())
    }

    fn attempt(&self, job: &Job, draft: &mut Draft) -> Result<State> {
        let Some(migration) = &job.migration else {
            return Ok(State::Refused(hopeless(&job.issue.issue)));
        };
        let rejected: Vec<String> = job.rejected.iter().map(|(way, _)| way.clone()).collect();
        let task = self.task(job, migration, &rejected);
        match task.choice {
            Some(SKIP) => return Ok(State::Refused("You chose to skip it.".to_owned())),
            // One choice serves every target, and one of them may have no way at all.
            _ if migration.ways.is_empty() => {}
            Some(choice) if migration.way_named(choice).is_none() => {
                let known = migration
                    .ways
                    .iter()
                    .map(|way| way.id())
                    .chain([SKIP.to_owned()]);
                return Err(Error::UnknownChoice {
                    id: migration.id(),
                    choice: choice.to_owned(),
                    known: known.collect::<Vec<_>>().join(", "),
                });
            }
            _ => {}
        }
        Ok(match draft.make(&task)? {
            // Mending a test makes the uses under it live, and they are renamed next.
            Ok(Some(first)) if first.changes_tests && first.way.action.kind() == "rename" => {
                let second = draft.make(&task)?.ok().flatten();
                State::Applied(joined(first, second).into())
            }
            Ok(Some(applied)) => State::Applied(applied.into()),
            Ok(None) => job
                .rejected
                .last()
                .map_or(State::Idle, |(_, reason)| State::Refused(reason.clone())),
            Err(refusal) => State::Refused(
                job.rejected
                    .last()
                    .map_or(refusal.0, |(_, reason)| reason.clone()),
            ),
        })
    }
}

fn joined(mut first: Applied, second: Option<Applied>) -> Applied {
    if let Some(second) = second {
        first.diff.extend(second.diff);
        first.guarded_diff.extend(second.guarded_diff);
        first.smpl.extend(second.smpl);
        first.touched.extend(second.touched);
        first.guard = second.guard;
    }
    first
}

fn hopeless(issue: &Issue) -> String {
    match issue.kind {
        Kind::ModpostGplOnly => "The export's licence changed, which no edit should get around.",
        _ if issue.is_in_kernel_header() => {
            "Nothing shows why the kernel's header does not compile."
        }
        Kind::BuildSetup | Kind::MissingHeader => "No change between these kernels explains it.",
        _ if issue.lacks_container() => "The struct that has this member is not known.",
        _ if issue.locations.is_empty() && issue.details.advice.is_some() => {
            "No change that is known explains it."
        }
        _ => "The message was not understood.",
    }
    .to_owned()
}
