//! Turns the issues of each build into jobs.

use std::collections::BTreeSet;

use prequel_fix::{Compat, Draft, Lines, Migration, Task, mentions};
use prequel_kernel::Driver;
use prequel_reduce::{Issue, Kind, Sources};

use super::baseline::Baseline;
use super::builds::LastBuild;
use super::job::{Job, Places, State, meet, places_of};
use super::migrations::MigrationFinder;
use super::{Built, Request, Tools};
use crate::Result;
use crate::diagnosis::Cause;
use crate::diagnosis::{Diagnoser, Diagnosis, absorb, api_of};
use crate::report::PortIssue;

pub struct Patcher<'p, 'k> {
    pub finder: &'p MigrationFinder<'p, 'k>,
    pub request: &'p Request,
    pub tools: Tools<'p>,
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
        finder: &'p MigrationFinder<'p, 'k>,
        request: &'p Request,
        tools: Tools<'p>,
        sources: &'p Sources,
        baseline: &'p Baseline,
        driver: Driver,
        start: Option<Draft>,
    ) -> Self {
        Self {
            finder,
            request,
            tools,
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
        let pair = self.finder.pair;
        prequel_check::detect(&self.driver(), &pair.old, &pair.new).issues
    }

    /// One fix often cures the issues around it. With no build to show that, the patched source is
    /// read again.
    pub fn foresee_cures(&mut self) {
        let is_open = |job: &Job| job.applied().is_none() && !job.is_silent;
        let has_fixes = !self.order.is_empty() && self.jobs.iter().any(is_open);
        let Some(patched) = self.draft().filter(|_| has_fixes).map(Draft::tested_driver) else {
            return;
        };
        let pair = self.finder.pair;
        let left = self.diagnose(prequel_check::detect(&patched, &pair.old, &pair.new).issues);
        for job in self.jobs.iter_mut().filter(|job| is_open(job)) {
            let is_left = |it: &Diagnosis| {
                it.cause.as_ref().is_some_and(|cause| job.is_about(cause))
                    || it.issue.name() == job.issue.issue.name()
                    || meet(&places_of(&it.issue), &job.places)
            };
            job.is_cured = !job.places.is_empty() && !left.iter().any(is_left);
        }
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
        let (driver, kernel) = (self.driver.clone(), &self.finder.pair.new);
        match &mut self.start {
            Some(start) => start.review(driver, kernel),
            None => self.start = Some(Draft::new(driver, kernel)),
        }
    }

    fn diagnoser<'d>(&'d self, driver: &'d Driver) -> Diagnoser<'d> {
        let (old, new) = (&self.finder.pair.old, &self.finder.pair.new);
        Diagnoser { driver, old, new }
    }

    pub fn take_unnamed_causes(&mut self) -> Result<()> {
        for mut diagnosis in self.diagnoser(&self.driver()).unnamed_causes() {
            self.to_original(&mut diagnosis.issue);
            let cause = diagnosis.cause.clone();
            let job = self.job(diagnosis)?;
            if cause
                .zip(job.migration.as_ref())
                .is_some_and(|(it, own)| it.is_worth_listing(own))
            {
                self.jobs.push(Job {
                    is_silent: true,
                    ..job
                });
            }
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
        if let Some(built) = built.filter(|_| self.request.wants_patch) {
            self.record(built, &issues);
            self.doubt_compile_tests(&mut issues);
        }
        self.faulty = (issues
            .iter()
            .flat_map(|it| self.to_original(&mut it.clone())))
        .collect();
        let diagnoses = self.diagnose(issues);
        self.finder.pair.check()?;
        let (known, total) = (self.jobs.len(), diagnoses.len() as u64);
        let mut seen = BTreeSet::new();
        for (done, diagnosis) in diagnoses.into_iter().enumerate() {
            (self.tools.monitor).progress("Explaining the issues", done as u64, total);
            seen.insert(self.admit(diagnosis, &seen)?);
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

    /// The issues have the draft's lines, and their diagnoses the user's own.
    fn diagnose(&self, mut issues: Vec<Issue>) -> Vec<Diagnosis> {
        let mut old_errors = Vec::new();
        issues.retain(|issue| {
            let mut own = issue.clone();
            self.to_original(&mut own);
            // The user's own rule is wanted, whichever kernel first gave the error.
            let has_rule = api_of(issue).is_some_and(|api| self.finder.has_own_rule(&api));
            let is_old = !has_rule && self.baseline.claims(&mut own, &self.finder.pair.old);
            old_errors.extend(is_old.then(|| Diagnosis::new(own, None)));
            !is_old
        });
        // What is left after a struct's own fix needs a fix of its own.
        let stays_apart = |cause: &Cause, root: &Cause| {
            !self.request.wants_patch && self.finder.pair.history.is_some()
                || (self.jobs.iter())
                    .any(|job| job.is_about(cause) || job.is_about(root) && job.applied().is_some())
        };
        let built = self
            .draft()
            .map_or_else(|| self.driver.clone(), Draft::driver);
        let mut found = self.diagnoser(&built).diagnose(issues, &stays_apart);
        for diagnosis in &mut found {
            self.to_original(&mut diagnosis.issue);
        }
        old_errors.into_iter().chain(found).collect()
    }

    /// Makes a job of an issue, or adds it to the job that it belongs to. Gives that job.
    fn admit(&mut self, diagnosis: Diagnosis, seen: &BTreeSet<usize>) -> Result<usize> {
        let places = places_of(&diagnosis.issue);
        let is_known = |job: &Job| match (&diagnosis.cause, &diagnosis.header) {
            (_, header @ Some(_))
                if job.issue.issue.kind == Kind::MissingInclude && job.issue.header == *header =>
            {
                true
            }
            (Some(cause), _) => job.is_about(cause),
            (None, _) => job.is_same(&diagnosis.issue) || job.has_symptom(&diagnosis.issue),
        };
        let Some(number) = self.jobs.iter().position(is_known) else {
            let job = self.job(diagnosis)?;
            (self.tools.announce)(&job.issue);
            self.jobs.push(job);
            return Ok(self.jobs.len() - 1);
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
            _ if !news.is_empty()
                || seen.contains(&number)
                || job.has_symptom(&diagnosis.issue) =>
            {
                absorb(&mut job.issue.issue, diagnosis.issue)
            }
            _ => {}
        }
        job.is_silent &= matches!(job.state, State::Untried)
            && job.issue.issue.kind != Kind::BuildSetup
            || job.applied().is_some();
        job.places.extend(news);
        Ok(number)
    }

    fn job(&self, diagnosis: Diagnosis) -> Result<Job> {
        let pair = self.finder.pair;
        let (places, has_history) = (
            places_of(&diagnosis.issue),
            diagnosis.has_history(&pair.old),
        );
        let mut issue = PortIssue::unexplained(diagnosis.issue, pair.versions.direction);
        (issue.header, issue.kernel) = (diagnosis.header, pair.versions.target.name.clone());
        match &pair.history {
            _ if !has_history => issue.query = None,
            Some(history) => history.explain(&mut issue)?,
            None => {}
        }
        let migration = diagnosis
            .cause
            .map(|cause| self.migration_for(&cause, &mut issue))
            .transpose()?;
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

    /// The issue gets the migration's advice.
    pub fn migration_for(&self, cause: &Cause, issue: &mut PortIssue) -> Result<Migration> {
        let (pair, migration) = (self.finder.pair, self.finder.migration(cause, issue)?);
        let is_mentioned = |name: &str| {
            let mut texts = self
                .sources
                .c_files()
                .filter_map(|path| self.sources.read(path));
            texts.any(|text| mentions(&text, name))
        };
        let replacement = migration.replacement_for(is_mentioned);
        issue.advise(&migration, replacement, [&pair.old, &pair.new]);
        Ok(migration)
    }

    pub fn task<'t>(
        &'t self,
        job: &'t Job,
        migration: &'t Migration,
        rejected: &'t [String],
    ) -> Task<'t> {
        let pair = self.finder.pair;
        Task {
            migration,
            old: &pair.old,
            new: &pair.new,
            kept: &pair.kept,
            floor: self.request.floor,
            reported: &job.places,
            choice: self.finder.choice(migration),
            rejected,
            compat: job
                .needs_version_guard
                .then_some(Compat::Version)
                .or(self.request.compat),
        }
    }
}
