//! A driver's files in memory, as fixes change them one after another.
//!
//! Each fix reads only the code that is live on the new kernel, and is guarded as it is made. So
//! guards nest as the fixes do, and code that an earlier run kept for old kernels is left alone.

mod adjoining;
mod cautions;
mod compat_header;
mod guard;
mod guarded;
mod habits;
mod headers;
mod kept;
mod lines;
mod probe;
mod shipping;
mod tidy;
mod unified;
mod unused;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use prequel_kernel::{Driver, Kernel, View};
use prequel_syntax::{Version, conditionals, lexer};

pub use self::guard::{Compat, Guard, GuardError};
use self::habits::Habits;
pub use self::lines::{LineMap, Lines, touch};
pub use self::unified::unified;
use crate::actions::{Made, Refusal};
use crate::code::edit;
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::{Basis, Migration, Safety, Way};
use crate::work::{Wants, Work};

/// With more uses than this, one definition for old kernels is tidier than a guard at each.
const MOST_GUARDED_RENAMES: usize = 3;

/// One migration to make in a driver.
pub struct Task<'t> {
    pub migration: &'t Migration,
    pub old: &'t Kernel<'t>,
    pub new: &'t Kernel<'t>,
    /// Kernels other than `old` on which the driver must go on building.
    pub kept: &'t [Kernel<'t>],
    /// The oldest kernel to serve, if the user has named it.
    pub floor: Option<Version>,
    /// Where the issue shows, by the lines of the user's own files.
    pub reported: &'t [(String, Lines)],
    /// The id of the way that the user picked.
    pub choice: Option<&'t str>,
    /// The ids of ways that a build has shown to be no good.
    pub rejected: &'t [String],
    pub compat: Option<Compat>,
}

impl Task<'_> {
    /// Whether every kernel that keeps the old code has this header.
    fn all_old_have(&self, header: &str) -> bool {
        let mut kernels = std::iter::once(self.old).chain(self.kept);
        kernels.all(|kernel| kernel.header(header).is_some())
    }
}

/// A fix that has been made.
#[derive(Clone, Debug)]
pub struct Applied {
    pub way: Way,
    /// The way's, or `Review` if something in this driver needs a look.
    pub safety: Safety,
    pub checks: Vec<String>,
    /// The fix as rules for Coccinelle, where SmPL can say it.
    pub smpl: Vec<String>,
    /// The edit without guards.
    pub diff: Vec<u8>,
    /// The edit as it is in the patch.
    pub guarded_diff: Vec<u8>,
    /// By the lines of the user's own files, or of the file itself if it is new.
    pub touched: Vec<(String, Lines)>,
    pub guard: Option<Guard>,
    /// It may have changed which code is live, so other issues may have gone or come.
    pub changes_tests: bool,
}

#[derive(Clone)]
pub struct Draft {
    original: Driver,
    changed: BTreeMap<String, Vec<u8>>,
    view: Arc<View>,
    files: Vec<Source>,
    /// The compile tests whose answers on the new kernel are known.
    probed: BTreeMap<String, bool>,
    habits: Arc<Habits>,
    steps: Vec<Arc<Step>>,
}

/// What one fix changed, for a series of commits.
pub struct Step {
    /// The id of its migration.
    pub id: String,
    /// The new content of those files.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// The files after a fix.
#[derive(Clone)]
struct Outcome {
    files: Vec<Source>,
    others: BTreeMap<String, Vec<u8>>,
}

fn needs_review(way: &Way, work: &Work) -> bool {
    way.safety == Safety::Review || !work.wants.checks.is_empty()
}

impl Draft {
    pub fn new(driver: Driver, kernel: &Kernel) -> Self {
        let view = driver.view(kernel);
        let mut draft = Self {
            habits: Arc::new(Habits::of(&driver, &view)),
            steps: Vec::new(),
            view: Arc::new(view),
            original: driver,
            changed: BTreeMap::new(),
            files: Vec::new(),
            probed: BTreeMap::new(),
        };
        draft.read_files();
        draft
    }

    /// Works out anew what is live, for another kernel or with what a build has taught `driver`.
    pub fn review(&mut self, driver: Driver, kernel: &Kernel) {
        self.original = driver;
        self.probed.clear();
        self.read_again(kernel);
    }

    fn read_again(&mut self, kernel: &Kernel) {
        self.view = Arc::new(self.tested_driver().view(kernel));
        self.read_files();
    }

    /// The driver with the fixes so far, and with what their compile tests answer on the new kernel.
    pub fn tested_driver(&self) -> Driver {
        let mut driver = self.driver();
        for (name, &passes) in &self.probed {
            driver.assume(name, passes);
        }
        driver
    }

    /// Notes the answer of the compile test that would guard this work. True if an earlier run
    /// wrote that test, in which case the work may have read the branch that it kept.
    fn meets_earlier_test(&mut self, task: &Task, work: &Work) -> bool {
        let guard = task
            .compat
            .map(|compat| Guard::new(self, compat, task, work));
        let Some(probe) = guard.and_then(|guard| guard.ok()?.probe) else {
            return false;
        };
        let is_installed = (self.text(&self.tests_file())).is_some_and(|text| probe.is_in(&text));
        let known = self.probed.insert(probe.name, probe.passes_on_new);
        is_installed && known.is_none()
    }

    fn tests_file(&self) -> String {
        format!("{}{}", self.habits.folder, probe::TESTS_FILE)
    }

    fn read_files(&mut self) {
        let read = |path: String| {
            let text = with_line_feeds(self.text(&path)?);
            let live = self
                .view
                .live(&path)
                .filter(|live| live.len() == text.len())?;
            Some(Source::new(&path, text, live))
        };
        self.files = self.view.files().into_iter().filter_map(read).collect();
    }

    /// The driver with the fixes so far.
    pub fn driver(&self) -> Driver {
        let mut driver = self.original.clone();
        self.changed
            .iter()
            .for_each(|(path, text)| driver.set(path, text.clone()));
        driver
    }

    /// The new content of each file that the fixes change or add.
    pub fn changed(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.changed
    }

    /// The fixes so far, in the order in which they were made.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().map(Arc::as_ref)
    }

    pub fn original(&self, path: &str) -> Option<Arc<[u8]>> {
        self.original.text(path)
    }

    fn text(&self, path: &str) -> Option<Vec<u8>> {
        self.changed
            .get(path)
            .cloned()
            .or_else(|| Some(self.original(path)?.to_vec()))
    }

    /// Follows lines from the user's file to the draft's. A new file's lines are their own.
    pub fn line_map(&self, path: &str) -> LineMap {
        match (self.original(path), self.changed.get(path)) {
            (Some(old), Some(new)) => LineMap::new(
                &with_line_feeds(old.to_vec()),
                &with_line_feeds(new.clone()),
            ),
            _ => LineMap::new(b"", b""),
        }
    }

    /// Whether the new kernel's compiler reads any code that now stands for these lines.
    pub fn is_live(&self, path: &str, lines: &Lines) -> bool {
        self.files
            .iter()
            .find(|file| file.path == path)
            .is_some_and(|file| {
                let (index, lines) = (
                    file.lines(),
                    self.lines_now(file, &self.line_map(path), lines),
                );
                !edit::is_blank(&file.live()[index.offset(lines.start)..index.offset(lines.end)])
            })
    }

    /// Whether a line of the draft's own text is in a branch that the new kernel should not read.
    pub fn sets_aside(&self, path: &str, line: u32) -> bool {
        let file = self.files.iter().find(|file| file.path == path);
        file.is_some_and(|file| {
            let bytes = file.lines().range(line);
            file.hides(bytes.clone()) && edit::is_blank(&file.live()[bytes])
        })
    }

    /// Whether these lines lie under a condition that could not be decided.
    pub fn is_doubtful(&self, path: &str, lines: &Lines) -> bool {
        self.files
            .iter()
            .find(|file| file.path == path)
            .is_some_and(|file| {
                let offset = file
                    .lines()
                    .offset(self.lines_now(file, &self.line_map(path), lines).start);
                let mut branches = conditionals::of(file.live())
                    .into_iter()
                    .flat_map(|own| own.branches);
                branches.any(|branch| {
                    branch.body.contains(&offset)
                        && !branch
                            .condition
                            .is_some_and(|test| test.starts_with("!defined"))
                })
            })
    }

    /// The compiled files that read this one.
    pub fn units_of(&self, path: &str) -> Vec<String> {
        self.view.units_of(path)
    }

    /// Where the user's lines are now. If a guard has set them aside, it is the whole guard.
    fn lines_now(&self, file: &Source, map: &LineMap, lines: &Lines) -> Lines {
        let (index, now) = (file.lines(), map.forward(lines));
        let bytes = index.offset(now.start)..index.offset(now.end);
        if !self.changed.contains_key(&file.path) || !edit::is_blank(&file.live()[bytes.clone()]) {
            return now;
        }
        let extents = conditionals::of(file.text())
            .into_iter()
            .filter_map(|conditional| {
                Some(conditional.branches.first()?.directive.start..conditional.end.end)
            });
        let around = extents.rev().find(|extent| extent.contains(&bytes.start));
        let is_ours = |lines: &Lines| {
            let original = map.backward(lines);
            original.len() < lines.len()
        };
        around
            .map(|extent| index.lines(&extent))
            .filter(is_ours)
            .unwrap_or(now)
    }

    /// Makes the first way that fits, and prefers one that needs no review. `None` means that the
    /// driver has nothing left to change.
    pub fn make(&mut self, task: &Task) -> Result<Result<Option<Applied>, Refusal>, GuardError> {
        if compat_header::provides(self, task) {
            return Ok(Ok(None));
        }
        let (mut objection, mut fallback, mut was_idle) = (None, None, false);
        for way in self.ways_for(task) {
            match self.try_way(task, way) {
                Err(reason) => _ = objection.get_or_insert(reason),
                Ok(work) if self.is_unchanged(&work) => was_idle = true,
                Ok(work) if needs_review(way, &work) => {
                    fallback.get_or_insert((way, work));
                    // The ways that follow are those that this one is there to correct.
                    if way.overrides_examples {
                        break;
                    }
                }
                Ok(work) => {
                    fallback = Some((way, work));
                    break;
                }
            }
        }
        if let Some((_, work)) = &fallback
            && self.meets_earlier_test(task, work)
        {
            self.read_again(task.new);
            return self.make(task);
        }
        let doubt = || task.migration.doubt.clone().map(Refusal);
        Ok(match (fallback, objection) {
            (Some((way, work)), _) => self
                .accept(task, way, work)?
                .map(|applied| Some(applied).filter(|own| !own.diff.is_empty())),
            (None, Some(reason)) => Err(reason),
            (None, None) if was_idle => Ok(None),
            (None, None) => {
                Err(doubt().unwrap_or_else(|| "No way that is known suits this driver.".into()))
            }
        })
    }

    fn ways_for<'t>(&self, task: &Task<'t>) -> Vec<&'t Way> {
        let mentions = |name: &String| {
            // An earlier fix may have replaced it.
            let had = |path: &str| {
                self.original(path)
                    .is_some_and(|it| tokens::has_identifier(&it, name))
            };
            self.files.iter().any(|file| {
                tokens::has_identifier(file.live(), name)
                    || self.changed.contains_key(&file.path) && had(&file.path)
            })
        };
        let is_open = |way: &&Way| match task.choice {
            _ if task.rejected.contains(&way.id()) || !way.holds_for(task.old) => false,
            Some(choice) => {
                (task.migration.way_named(choice)).is_some_and(|it| it.id() == way.id())
            }
            None => !way.by_choice && (way.when.is_empty() || way.when.iter().any(mentions)),
        };
        task.migration.ways.iter().filter(is_open).collect()
    }

    /// The edit that a way would make, without guards, if it fits.
    pub fn preview(&self, task: &Task, way: &Way) -> Option<Vec<u8>> {
        let work = self.try_way(task, way).ok()?;
        Some(self.diff_to(&self.outcome(task, &work, None).ok()?.ok()?))
            .filter(|diff| !diff.is_empty())
    }

    /// Why a way does not fit the driver as it now is, if it does not.
    pub fn objection(&self, task: &Task, way: &Way) -> Option<Refusal> {
        self.try_way(task, way).err()
    }

    /// Whether the live code still uses the API.
    pub fn uses(&self, task: &Task) -> bool {
        !self.work(task).spots().is_empty()
    }

    fn build_files(&self) -> BTreeMap<String, Vec<u8>> {
        let paths = self.original.build_files().into_iter();
        paths
            .filter_map(|path| Some((path.clone(), self.text(&path)?)))
            .collect()
    }

    fn work<'t>(&self, task: &Task<'t>) -> Work<'t> {
        let reported = |file: &Source| {
            let own = task.reported.iter().filter(|(path, _)| *path == file.path);
            let map = LazyCell::new(|| self.line_map(&file.path));
            own.map(|(_, lines)| self.lines_now(file, &map, lines))
                .collect()
        };
        let reported = self.files.iter().map(reported).collect();
        Work::new(
            &task.migration.api,
            [task.old, task.new],
            task.choice.is_some(),
            self.files.clone(),
            self.build_files(),
            reported,
        )
    }

    fn try_way<'t>(&self, task: &Task<'t>, way: &Way) -> Made<Work<'t>> {
        let mut work = self.work(task);
        cautions::heed(way, &mut work)?;
        work.explains_misses |= way.basis == Basis::User;
        way.action.make(&mut work)?;
        for (before, after) in self.files.iter().zip(&mut work.files) {
            if before.text() != after.text() && !work.wants.changes_tests {
                tidy::tidy(before, after);
            }
        }
        Ok(work)
    }

    fn is_unchanged(&self, work: &Work) -> bool {
        let Wants { carried, .. } = &work.wants;
        self.files
            .iter()
            .zip(&work.files)
            .all(|(before, after)| before.text() == after.text())
            && work.build_files == self.build_files()
            && carried.is_none()
            && headers::missing(self, work).is_empty()
    }

    fn accept(
        &mut self,
        task: &Task,
        way: &Way,
        mut work: Work,
    ) -> Result<Made<Applied>, GuardError> {
        // A doubtful edit may build on an old kernel and still not do there what the old code did.
        let is_sure = !needs_review(way, &work);
        // An edit to an `#if` line cannot itself be guarded.
        work.wants.suits_old &=
            work.wants.changes_tests || is_sure && kept::suits_all(self, task, &work);
        let plain = self.outcome(task, &work, None)?;
        let guard = match task
            .compat
            .filter(|_| !work.wants.suits_old || !headers::suit_old(self, task, &work))
        {
            Some(compat) => Some(Guard::new(self, compat, task, &work)?),
            None => None,
        };
        let last = match &guard {
            Some(guard) => self.outcome(task, &work, Some(guard))?,
            None => plain.clone(),
        };
        let (plain, last) = match plain.and_then(|plain| Ok((plain, last?))) {
            Ok(both) => both,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut checks: Vec<String> = way.check.iter().cloned().collect();
        checks.extend(work.wants.checks);
        let mut texts = BTreeMap::from_iter(self.texts_of(&last));
        self.ship_new_files(&mut texts);
        let applied = Applied {
            way: way.clone(),
            safety: if checks.is_empty() {
                way.safety
            } else {
                Safety::Review
            },
            checks,
            smpl: work.wants.smpl,
            diff: self.diff_to(&plain),
            guarded_diff: self.diff_of(&texts),
            touched: self.touched_by(&last),
            guard,
            changes_tests: work.wants.changes_tests,
        };
        self.changed.extend(texts.clone());
        self.steps.push(Arc::new(Step {
            id: task.migration.id(),
            files: texts,
        }));
        self.files = last.files;
        if applied.changes_tests {
            self.read_again(task.new);
        }
        Ok(Ok(applied))
    }

    /// The files with the edits, the includes and the compatibility header that a fix needs.
    fn outcome(
        &self,
        task: &Task,
        work: &Work,
        guard: Option<&Guard>,
    ) -> Result<Made<Outcome>, GuardError> {
        let mut outcome = Outcome {
            files: work.files.clone(),
            others: work.build_files.clone(),
        };
        let edited: Vec<usize> = (0..self.files.len())
            .filter(|&at| self.files[at].text() != work.files[at].text())
            .collect();
        let count = |at: &usize| {
            let names = lexer::identifiers(self.files[*at].live());
            names.filter(|it| *it == work.api.name().as_bytes()).count()
        };
        let alias = work
            .wants
            .alias
            .as_ref()
            .filter(|_| edited.iter().map(count).sum::<usize>() > MOST_GUARDED_RENAMES);
        let edit_guard = guard.filter(|_| !work.wants.suits_old);
        let mut is_guarded = false;
        let made = (|| {
            match (edit_guard, alias) {
                (Some(guard), Some(new)) => {
                    compat_header::alias(self, work, &mut outcome.files, &edited, guard, new)?;
                    is_guarded = true;
                }
                (Some(guard), None) => {
                    for &at in &edited {
                        is_guarded |= guarded::keep_both(
                            self,
                            &self.files[at],
                            &mut outcome.files[at],
                            guard,
                            task,
                        )?;
                        let original = self.original(&self.files[at].path).unwrap_or_default();
                        adjoining::join(
                            &with_line_feeds(original.to_vec()),
                            &mut outcome.files[at],
                        );
                    }
                }
                (None, _) => {}
            }
            for &at in &edited {
                unused::mark(&work.wants.unused, &mut outcome.files[at]);
            }
            is_guarded |= headers::add(self, work, &mut outcome.files, guard, task)?;
            if let Some(code) = &work.wants.carried {
                compat_header::carry(self, work, &mut outcome.files, guard, code)?;
                is_guarded = true;
            }
            match guard {
                Some(_) => headers::add_version_headers(self, &mut outcome.files),
                None => Ok(()),
            }
        })();
        if let Some(probe) = guard
            .and_then(|guard| guard.probe.as_ref())
            .filter(|_| is_guarded)
        {
            probe.install(self, &mut outcome.others)?;
        }
        Ok(made.map(|()| outcome))
    }

    /// The files that differ from the draft's, as they are to be saved.
    fn texts_of(&self, outcome: &Outcome) -> Vec<(String, Vec<u8>)> {
        let saved = |file: &Source| {
            let has_lone_returns = self
                .original(&file.path)
                .is_some_and(|text| has_lone_returns(&text));
            let swap = |&byte: &u8| {
                if has_lone_returns && byte == b'\n' {
                    b'\r'
                } else {
                    byte
                }
            };
            (file.path.clone(), file.text().iter().map(swap).collect())
        };
        let all = outcome
            .files
            .iter()
            .map(saved)
            .chain(outcome.others.clone());
        all.filter(|(path, text)| self.text(path).as_ref() != Some(text))
            .collect()
    }

    fn diff_to(&self, outcome: &Outcome) -> Vec<u8> {
        self.diff_of(&self.texts_of(outcome).into_iter().collect())
    }

    fn diff_of(&self, texts: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
        (texts.iter())
            .flat_map(|(path, text)| unified(path, self.text(path).as_deref(), text))
            .collect()
    }

    /// Adds each new file to the lists that ship the C files beside it.
    fn ship_new_files(&self, texts: &mut BTreeMap<String, Vec<u8>>) {
        let name_of = |path: &String| path.rsplit('/').next().unwrap_or(path).to_owned();
        let is_new = |path: &&String| self.text(path).is_none();
        let new: Vec<String> = texts.keys().filter(is_new).map(name_of).collect();
        let mut units = self.view.units();
        units.sort_by_key(|unit| unit.matches('/').count());
        let Some(sibling) = units.first().filter(|_| !new.is_empty()).map(name_of) else {
            return;
        };
        let paths = self.original.paths().into_iter();
        for path in paths.filter(|path| shipping::may_hold_lists(path)) {
            for name in &new {
                let text = texts.get(path).cloned().or_else(|| self.text(path));
                let listed =
                    text.and_then(|text| shipping::with_listed(path, &text, &sibling, name));
                texts.extend(listed.map(|text| (path.to_owned(), text)));
            }
        }
    }

    fn touched_by(&self, outcome: &Outcome) -> Vec<(String, Lines)> {
        let mut touched = Vec::new();
        for (path, text) in self.texts_of(outcome) {
            let before = with_line_feeds(self.text(&path).unwrap_or_default());
            let (step, map) = (
                LineMap::new(&before, &with_line_feeds(text)),
                self.line_map(&path),
            );
            let place = |lines: &Lines| match self.original(&path) {
                Some(_) => map.backward(lines),
                None => step.forward(lines),
            };
            touched.extend(step.changed().map(|lines| (path.clone(), place(lines))));
        }
        touched
    }
}

fn has_lone_returns(text: &[u8]) -> bool {
    !text.contains(&b'\n') && text.contains(&b'\r')
}

fn with_line_feeds(mut text: Vec<u8>) -> Vec<u8> {
    if has_lone_returns(&text) {
        text.iter_mut()
            .filter(|byte| **byte == b'\r')
            .for_each(|byte| *byte = b'\n');
    }
    text
}
