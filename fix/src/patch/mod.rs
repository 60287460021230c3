//! Makes the fixes of a report one after another, on a driver's files held in memory.

mod coccinelle;
mod compat;
mod guards;
mod job;
mod lines;
mod outcome;
mod probe;
mod review;
mod unified;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use prequel_indexer::{Index, Monitor};
use prequel_port::{PortIssue, Report};
use prequel_reduce::query::Direction;
use prequel_reduce::{Kind, Sources};

use self::job::{Applied, Job, State};
use self::lines::{LineMap, Lines};
use self::probe::Probe;
use crate::code::KernelVersion;
use crate::evidence::{Driver, DriverFile, Evidence};
use crate::gather::History;
use crate::model::Proposal;
use crate::{Result, infer};

pub use self::compat::Compat;
pub use self::outcome::Outcome;

/// Contents by path, relative to the source folder.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Patcher {
    sources: Sources,
    /// The first report, whose issues have moved into `jobs`.
    report: Report,
    jobs: Vec<Job>,
    /// The jobs whose fixes are in `changed`, in the order that they were made.
    order: Vec<usize>,
    /// The user's C files that fixes may change.
    original: BTreeMap<String, Arc<[u8]>>,
    changed: Files,
    last_build: Option<review::Build>,
}

impl Patcher {
    /// Infers a fix for each issue. The files in `sources` are only read.
    pub fn new(
        index: &Index,
        mut report: Report,
        sources: Sources,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let issues = std::mem::take(&mut report.issues);
        let mut patcher = Self {
            sources,
            report,
            jobs: Vec::new(),
            order: Vec::new(),
            original: BTreeMap::new(),
            changed: Files::new(),
            last_build: None,
        };
        for issue in issues {
            let reported = patcher.places_of(&issue);
            patcher.jobs.push(Job {
                issue,
                reported,
                is_late: false,
                state: State::Untried,
            });
        }
        patcher.solve(index, monitor)?;
        Ok(patcher)
    }

    fn is_backport(&self) -> bool {
        self.report.versions.direction == Direction::Backward
    }

    fn applied(&self) -> impl Iterator<Item = (&Job, &Applied)> {
        self.order
            .iter()
            .filter_map(|&job| Some((&self.jobs[job], self.jobs[job].applied()?)))
    }

    fn text(&self, path: &str) -> &[u8] {
        self.changed
            .get(path)
            .map_or(&self.original[path], |text| text)
    }

    /// Where an issue of the files as they are now lies in the user's own.
    fn places_of(&self, issue: &PortIssue) -> Vec<(String, Lines)> {
        let place = |location: &prequel_reduce::Location| {
            let lines = location.line..location.line.saturating_add(1);
            let map = self
                .changed
                .get(&location.file)
                .map(|text| LineMap::new(&self.original[&location.file], text));
            (
                location.file.clone(),
                map.map_or(lines.clone(), |map| map.backward(&lines)),
            )
        };
        issue.issue.locations.iter().map(place).collect()
    }

    /// Reads the C files beside those that builds complain of, and every header. Others, such as a
    /// package's own tools, are not the kernel's to break.
    fn read_files(&mut self) {
        let reported = || self.jobs.iter().flat_map(|job| &job.reported);
        let folders: HashSet<_> = reported()
            .map(|(path, _)| Path::new(path).parent())
            .collect();
        let is_whole_tree = self.sources.c_files().count() > MOST_FILES_OF_A_DRIVER;
        let is_wanted = |path: &&str| {
            folders.is_empty() && !is_whole_tree
                || folders.contains(&Path::new(path).parent())
                || path.ends_with(".h") && !is_whole_tree
        };
        let is_link = |path: &str| {
            self.sources
                .root()
                .is_some_and(|root| root.join(path).is_symlink())
        };
        for path in self
            .sources
            .c_files()
            .filter(is_wanted)
            .filter(|path| !is_link(path) && !path.ends_with(".mod.c"))
        {
            if !self.original.contains_key(path)
                && let Some(text) = self.sources.read(path)
            {
                self.original.insert(path.to_owned(), text);
            }
        }
    }

    /// Tries each untried job, then those again that other fixes may have cleared the way for.
    fn solve(&mut self, index: &Index, monitor: &dyn Monitor) -> Result<()> {
        self.read_files();
        let history = History::new(index, &self.report.versions, monitor);
        let mut queue: Vec<usize> = (0..self.jobs.len())
            .filter(|&job| matches!(self.jobs[job].state, State::Untried))
            .collect();
        queue.sort_by_key(|&job| self.jobs[job].turn());
        let mut made_before = Vec::new();
        for (done, &job) in queue.iter().enumerate() {
            monitor.progress("Inferring fixes", done as u64, queue.len() as u64);
            made_before.push(self.order.len());
            self.attempt(job, &history)?;
        }
        for (job, made) in queue.into_iter().zip(made_before) {
            if matches!(self.jobs[job].state, State::Refused(_)) && self.is_affected(job, made) {
                self.attempt(job, &history)?;
            }
        }
        Ok(())
    }

    /// Whether a fix made since the first `made` could bear on the job.
    fn is_affected(&self, job: usize, made: usize) -> bool {
        let job = &self.jobs[job];
        let mut later = self.applied().skip(made);
        later.any(|(_, applied)| {
            job.issue.issue.kind == Kind::CallbackType || applied.touches(&job.reported)
        })
    }

    fn attempt(&mut self, number: usize, history: &History<'_>) -> Result<()> {
        let job = &self.jobs[number];
        let driver = self.driver_for(job);
        let (state, texts) = history.with_evidence(&job.issue, |evidence| {
            match infer::infer(evidence, &driver) {
                Ok(proposal) if proposal.texts.is_empty() => (State::Idle, Files::new()),
                Ok(proposal) => self.accept(evidence, &driver, proposal),
                Err(refusal) => (State::Refused(refusal), Files::new()),
            }
        })?;
        self.order
            .extend(matches!(state, State::Applied(_)).then_some(number));
        self.jobs[number].state = state;
        self.changed.extend(texts);
        Ok(())
    }

    fn driver_for(&self, job: &Job) -> Driver<'_> {
        let files = self.original.iter().map(|(path, original)| {
            let text = self.text(path);
            let own: Vec<&Lines> = job
                .reported
                .iter()
                .filter(|(file, _)| file == path)
                .map(|(_, lines)| lines)
                .collect();
            let map = (!own.is_empty()).then(|| LineMap::new(original, text));
            let reported = map
                .iter()
                .flat_map(|map| own.iter().map(|lines| map.forward(lines)))
                .collect();
            DriverFile {
                path,
                text,
                reported,
            }
        });
        Driver {
            files: files.collect(),
            target_version: KernelVersion::parse(&self.report.versions.target.name),
        }
    }

    fn accept(
        &self,
        evidence: &Evidence<'_>,
        driver: &Driver<'_>,
        proposal: Proposal,
    ) -> (State, Files) {
        let is_include = evidence.issue.kind == Kind::MissingInclude;
        let mut applied = Applied {
            rules: proposal.rules,
            support: proposal.support,
            commits: proposal.commits,
            diff: Vec::new(),
            touched: Vec::new(),
            suits_both: is_include
                && evidence
                    .header
                    .as_ref()
                    .is_some_and(|header| evidence.source.has_header(header)),
            probe: Probe::new(evidence, driver),
            coccinelle: None,
        };
        let mut texts = Files::new();
        for (file, text) in proposal.texts {
            let DriverFile {
                path, text: before, ..
            } = driver.files[file];
            let to_original = LineMap::new(&self.original[path], before);
            let step = LineMap::new(before, &text);
            applied.touched.extend(
                step.changed()
                    .map(|lines| (path.to_owned(), to_original.backward(lines))),
            );
            applied
                .diff
                .extend(unified::unified(path, Some(before), &text));
            texts.insert(path.to_owned(), text);
        }
        (State::Applied(applied.into()), texts)
    }
}

/// A folder with more C files than this is a kernel tree, of which the driver is a corner.
const MOST_FILES_OF_A_DRIVER: usize = 5_000;
