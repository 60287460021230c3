//! Turns the issues of each build into jobs.

use std::collections::BTreeSet;

use prequel_fix::{Compat, Draft, Lines, Migration, Task, Trouble, mentions, root_of};
use prequel_kernel::Driver;
use prequel_reduce::{Issue, Kind, Sources};

use super::baseline::Baseline;
use super::blame::{
    absorb_pasted_arguments, blame_suspect, blame_wrapper, by_hidden_member, by_only_change,
};
use super::builds::LastBuild;
use super::job::{Job, Places, State, meet, places_of};
use super::teacher::Teacher;
use super::topic::Topic;
use super::{Built, Means, Request, probes};
use crate::Result;
use crate::diagnosis::{Diagnosis, absorb};
use crate::report::PortIssue;

pub struct Patcher<'p, 'k> {
    pub teacher: &'p Teacher<'p, 'k>,
    pub request: &'p Request,
    pub means: Means<'p>,
    sources: &'p Sources,
    baseline: &'p Baseline,
    /// The user's files, with what builds have taught of how they are compiled.
    pub driver: Driver,
    /// The driver before this kernel's fixes, and with them. Only a patch needs either.
    start: Option<Draft>,
    pub draft: Option<Draft>,
    pub jobs: Vec<Job>,
    /// The jobs whose fixes are in the draft, in the order that they were made.
    pub order: Vec<usize>,
    /// The units that a compiler has read to the end, as they now are.
    pub read_through: BTreeSet<String>,
    /// The places at which the last build still had an issue.
    pub faulty: Places,
    pub last_build: Option<LastBuild>,
}

impl<'p, 'k> Patcher<'p, 'k> {
    pub fn new(
        teacher: &'p Teacher<'p, 'k>,
        request: &'p Request,
        means: Means<'p>,
        sources: &'p Sources,
        baseline: &'p Baseline,
        driver: Driver,
        start: Option<Draft>,
    ) -> Self {
        Self {
            teacher,
            request,
            means,
            sources,
            baseline,
            driver,
            draft: start.clone(),
            start,
            jobs: Vec::new(),
            order: Vec::new(),
            read_through: BTreeSet::new(),
            faulty: Places::new(),
            last_build: None,
        }
    }

    pub fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref()
    }

    pub fn start(&self) -> Option<&Draft> {
        self.start.as_ref()
    }

    pub fn into_draft(self) -> Option<Draft> {
        self.draft
    }

    /// The driver with the fixes for earlier kernels.
    pub fn driver(&self) -> Driver {
        self.start
            .as_ref()
            .map_or_else(|| self.driver.clone(), Draft::driver)
    }

    /// The issues that a build would show, found from the source alone.
    pub fn forecast(&self) -> Vec<Issue> {
        let pair = self.teacher.pair;
        prequel_check::detect(&self.driver(), &pair.old, &pair.new).issues
    }

    /// Works out which code is live, with the first build's own flags if there was one.
    pub fn begin(&mut self, issues: &[Issue], built: Option<&Built>) {
        if !self.request.wants_patch {
            return;
        }
        let mut named: Vec<String> = issues
            .iter()
            .flat_map(places_of)
            .map(|(path, _)| path)
            .collect();
        named.retain(|path| path.ends_with(".c") && self.driver.text(path).is_some());
        self.driver = self.driver.clone().only_beside(&named);
        if let Some(built) = built {
            self.driver.learn_from_build(&built.log, &built.folder);
        }
        self.review();
        self.draft.clone_from(&self.start);
    }

    pub fn review(&mut self) {
        let (driver, kernel) = (self.driver.clone(), &self.teacher.pair.new);
        match &mut self.start {
            Some(start) => start.review(driver, kernel),
            None => self.start = Some(Draft::new(driver, kernel)),
        }
    }

    pub fn take_silent(&mut self, issues: Vec<(Topic, Issue)>) -> Result<()> {
        for (topic, mut issue) in issues {
            self.to_original(&mut issue);
            let job = self.job(
                Diagnosis {
                    issue,
                    include: None,
                },
                Some(&topic),
            )?;
            let is_mendable = |migration: &Migration| {
                migration.ways.first().is_some_and(|way| {
                    migration.trouble == Trouble::Unreported
                        || matches!(way.action.kind(), "rename" | "build-variable")
                })
            };
            self.jobs.extend(
                job.migration
                    .as_ref()
                    .is_some_and(is_mendable)
                    .then_some(Job {
                        is_silent: true,
                        ..job
                    }),
            );
        }
        Ok(())
    }

    /// Moves an issue's places from the draft's lines to the user's own.
    fn to_original(&self, issue: &mut Issue) -> Places {
        let mut places = Places::new();
        for location in &mut issue.locations {
            let lines: Lines = location.line..location.line.saturating_add(1);
            let lines = self.draft.as_ref().map_or(lines.clone(), |draft| {
                draft.line_map(&location.file).backward(&lines)
            });
            location.line = lines.start;
            places.push((location.file.clone(), lines));
        }
        places
    }

    /// Takes the issues of a log, or of a build of the draft as it is.
    pub fn take(&mut self, mut issues: Vec<Issue>, built: Option<&Built>) -> Result<()> {
        let pair = self.teacher.pair;
        if let Some(built) = built.filter(|_| self.request.wants_patch) {
            self.record(built, &issues);
            self.doubt_compile_tests(&mut issues);
        }
        if self.request.wants_patch {
            issues = (issues.into_iter())
                .flat_map(|issue| by_hidden_member(issue, &pair.old, &pair.new))
                .collect();
        }
        absorb_pasted_arguments(&mut issues, &pair.old);
        self.faulty = issues
            .iter_mut()
            .flat_map(|issue| self.to_original(issue))
            .collect();
        for issue in &mut issues {
            blame_wrapper(issue, &pair.old);
        }
        let issues: Vec<Issue> = (issues.into_iter())
            .flat_map(|issue| by_only_change(issue, &self.driver, &pair.old, &pair.new))
            .collect();
        let diagnoses = match &pair.history {
            Some(history) => history.diagnose(issues)?,
            None => issues
                .into_iter()
                .map(|issue| Diagnosis {
                    issue,
                    include: None,
                })
                .collect(),
        };
        let (known, total) = (self.jobs.len(), diagnoses.len() as u64);
        let mut seen = BTreeSet::new();
        for (done, mut diagnosis) in diagnoses.into_iter().enumerate() {
            self.means
                .monitor
                .progress("Explaining the issues", done as u64, total);
            if self.baseline.claims(&mut diagnosis.issue, &pair.old) {
                seen.insert(self.admit(diagnosis, None, &seen)?);
                continue;
            }
            blame_suspect(&mut diagnosis.issue, &pair.old, &pair.new);
            let topic = Topic::of(&mut diagnosis.issue, &pair.old, &pair.new);
            let topic = topic.map(|topic| self.traced_to_probe(topic, &mut diagnosis));
            let topic = topic.map(|topic| self.traced_to_type(topic, &mut diagnosis));
            seen.insert(self.admit(diagnosis, topic.as_ref(), &seen)?);
        }
        let was_read = |(path, _): &(String, Lines)| self.was_read(path);
        let cured: Vec<bool> = (0..known)
            .map(|job| !seen.contains(&job) && self.jobs[job].places.iter().all(was_read))
            .collect();
        let has_succeeded = built.is_some_and(|built| built.succeeded);
        for (job, is_cured) in self.jobs.iter_mut().zip(cured).filter(|_| built.is_some()) {
            // An issue with no place, such as one of linking, is known to be gone only at the end.
            job.is_cured = is_cured && (has_succeeded || !job.places.is_empty());
        }
        Ok(())
    }

    /// Code that a probe woke is not mended, but put back to sleep.
    fn traced_to_probe(&self, topic: Topic, diagnosis: &mut Diagnosis) -> Topic {
        let cause = (self.request.wants_patch)
            .then(|| probes::behind(&diagnosis.issue, &topic, &self.driver, self.teacher.pair));
        let Some((probe, issue)) = cause.flatten() else {
            return topic;
        };
        diagnosis.issue = issue;
        probe
    }

    /// A struct that was renamed or abolished is one issue, wherever it shows.
    fn traced_to_type(&self, topic: Topic, diagnosis: &mut Diagnosis) -> Topic {
        let pair = self.teacher.pair;
        let root = root_of(&topic.api, &pair.old, &pair.new)
            .filter(|_| self.request.wants_patch && topic.trouble == Trouble::Changed);
        let is_settled = |root: &Topic| {
            self.jobs
                .iter()
                .any(|job| job.is_about(root) && job.applied().is_some())
        };
        let Some(root) = root
            .map(Topic::changed)
            .filter(|root| !is_settled(root) && !self.jobs.iter().any(|job| job.is_about(&topic)))
        else {
            return topic;
        };
        diagnosis.issue = root.explaining(&diagnosis.issue, &pair.old, &pair.new);
        root
    }

    /// Makes a job of an issue, or adds it to the job that it belongs to. Gives that job.
    fn admit(
        &mut self,
        diagnosis: Diagnosis,
        topic: Option<&Topic>,
        seen: &BTreeSet<usize>,
    ) -> Result<usize> {
        let places = places_of(&diagnosis.issue);
        let is_known = |job: &Job| {
            topic.map_or_else(
                || job.is_same(&diagnosis.issue),
                |topic| job.is_about(topic),
            )
        };
        let (number, issue) = match self.jobs.iter().position(is_known) {
            Some(number) => (number, diagnosis.issue),
            None => {
                let job = self.job(diagnosis, topic)?;
                let is_include = |job: &Job| {
                    job.issue.issue.kind == Kind::MissingInclude && job.issue.header.is_some()
                };
                let has_same_cure = |other: &Job| {
                    is_include(&job) && is_include(other) && other.issue.header == job.issue.header
                };
                let Some(number) = self.jobs.iter().position(has_same_cure) else {
                    (self.means.announce)(&job.issue);
                    self.jobs.push(job);
                    return Ok(self.jobs.len() - 1);
                };
                (number, job.issue.issue)
            }
        };
        let job = &mut self.jobs[number];
        let news: Places = places
            .iter()
            .filter(|place| !meet(&job.places, &vec![(*place).clone()]))
            .cloned()
            .collect();
        let persists = news.len() < places.len() || places.is_empty();
        match job.applied().map(|applied| applied.way.id()) {
            Some(way) if persists && !seen.contains(&number) => {
                job.rejected.push((
                    way,
                    "The edit was tried, and the build still had this issue.".to_owned(),
                ));
            }
            _ if !news.is_empty() || seen.contains(&number) => absorb(&mut job.issue.issue, issue),
            _ => {}
        }
        job.is_silent &= matches!(job.state, State::Untried)
            && job.issue.issue.kind != Kind::BuildSetup
            || job.applied().is_some();
        job.places.extend(news);
        Ok(number)
    }

    fn job(&self, diagnosis: Diagnosis, topic: Option<&Topic>) -> Result<Job> {
        let pair = self.teacher.pair;
        let places = places_of(&diagnosis.issue);
        // The commits that change a declaration say nothing of what no compiler sees.
        let is_unreported = topic.is_some_and(|own| own.trouble == Trouble::Unreported);
        let mut issue = match pair.history.as_ref().filter(|_| !is_unreported) {
            Some(history) => history.explain(diagnosis)?,
            None => PortIssue::unexplained(diagnosis.issue, pair.versions.direction),
        };
        issue.kernel.clone_from(&pair.versions.target.name);
        let migration = topic
            .map(|topic| self.teacher.migration(topic, &issue))
            .transpose()?;
        if let Some(migration) = &migration {
            let is_mentioned = |name: &str| {
                self.sources.c_files().any(|path| {
                    self.sources
                        .read(path)
                        .is_some_and(|text| mentions(&text, name))
                })
            };
            issue.adopt(
                migration,
                migration.replacement_for(is_mentioned),
                [&pair.old, &pair.new],
            );
        }
        if let Some(history) = &pair.history {
            history.link(&mut issue);
        }
        Ok(Job {
            issue,
            migration,
            places,
            rejected: Vec::new(),
            state: State::Untried,
            is_silent: false,
            is_cured: false,
            needs_version_guard: false,
            origin: None,
        })
    }

    pub fn task<'t>(
        &'t self,
        job: &'t Job,
        migration: &'t Migration,
        rejected: &'t [String],
    ) -> Task<'t> {
        let pair = self.teacher.pair;
        Task {
            migration,
            old: &pair.old,
            new: &pair.new,
            kept: &pair.kept,
            floor: self.request.floor,
            reported: &job.places,
            choice: self.teacher.choice(migration),
            rejected,
            compat: job
                .needs_version_guard
                .then_some(Compat::Version)
                .or(self.request.compat),
        }
    }
}
