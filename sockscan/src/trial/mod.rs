//! Puts a connection on trial: runs the code around it against good and bad certificates.
//!
//! The trace says which functions have to do with the connection (`plan`). Those are executed on
//! abstract values (`values`, `memory`), along every path at once (`runs`, `statements`). At the
//! handshake each run splits into one for each peer, the library's description says what it makes of
//! that peer (`library`, `handshake`), and the program's own code decides the rest. `endings` then
//! says which peers came through.
//!
//! Names such as `insecure` or `log_error` only weigh a finding. Whatever cannot be followed leaves
//! a run in doubt, and a run in doubt is never taken for a refusal.

mod builds;
mod calls;
mod conditions;
mod endings;
mod expressions;
mod handshake;
mod library;
mod memory;
mod options;
mod outside;
mod plan;
mod runs;
mod settling;
mod statements;
mod summaries;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use endings::{Acceptance, Outcome, Record};
pub use handshake::Peer;
use handshake::Settings;

use crate::program::{FunctionId, Program};
use crate::source::{File, Site};
use crate::tls::Link;
use endings::Way;
use plan::{Plan, Root, Scope};
use runs::{RARE, Run, Runs};
use values::{Atom, Value};

/// In steps, of which one takes one run through one expression: for an attempt, and for a package.
/// The package has one more for every other lexeme.
const BUDGET: usize = 50_000;
const PACKAGE_BUDGET: usize = 120_000;
/// A function that keeps a connection's state may have to be called again to get to the handshake.
const MAX_CALLS_OF_A_STAGE: usize = 3;

/// What the trials of one package share.
pub struct Court<'p, 'a> {
    options: options::Options<'p, 'a>,
    summaries: summaries::Summaries<'p, 'a>,
    steps_left: Cell<usize>,
    /// The handshakes and the functions from which a trial has run out of steps.
    exhausted: RefCell<FxHashSet<(Site, FunctionId)>>,
    /// The narrow trials so far. They are the same for many chains of callers.
    known: RefCell<FxHashMap<plan::Key, Option<Record<'a>>>>,
}

struct Trial<'p, 'a> {
    program: &'p Program<'a>,
    options: &'p options::Options<'p, 'a>,
    summaries: &'p summaries::Summaries<'p, 'a>,
    link: &'p Link<'p, 'a>,
    plan: &'p Plan<'p, 'a>,
    record: Record<'a>,
    cells: memory::Cells<'a>,
    meanings: FxHashMap<(u32, Option<&'a str>, &'a str), expressions::Meaning<'a>>,
    lambdas: Vec<calls::Lambda<'p, 'a>>,
    frame: statements::Frame<'a>,
    /// The calls that lead to the function being run.
    hops: Vec<(Site, FunctionId)>,
    /// The same, for the handshake.
    handshake_hops: Vec<(Site, FunctionId)>,
    /// With fewer hops than this, the program's own checks are over.
    check_depth: usize,
    depth: usize,
    entered: FxHashSet<FunctionId>,
    /// The steps that each helper has taken.
    spent: FxHashMap<FunctionId, usize>,
    thrown: Runs<'a>,
    /// The runs that ended the program, or never left a loop, before a handshake.
    stopped: Runs<'a>,
    /// What each function that is called apart from the others may set.
    changes: Vec<Vec<(Rc<Settings<'a>>, f64)>>,
    /// How many calls of the package's functions have not been entered.
    passed_over: u32,
    /// Whether reading a variable with several possible values splits the run.
    splits: bool,
    has_vague_writes: bool,
    /// Whether an object of the connection's has been stored where other functions may find it.
    is_shared: bool,
    /// Whether a function that was not entered may have had one, before the handshake.
    is_lent: bool,
    /// The peers, a bit for each, that have passed by the arm being run.
    left_out: u8,
    in_callback: bool,
    /// Which certificate of the chain a callback is being asked about.
    chain_depth: i64,
    is_apart: bool,
    starts_at_main: bool,
    /// Whether every function of a small package is entered.
    is_thorough: bool,
    tells_faults_apart: bool,
    is_cut_short: bool,
    is_exhausted: bool,
    steps: usize,
    budget: usize,
    nesting: usize,
    /// How many loops the statement being run is in.
    loops: usize,
}

impl<'p, 'a> Court<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            options: options::Options::new(program),
            summaries: summaries::Summaries::new(program),
            steps_left: (PACKAGE_BUDGET
                + program.files.iter().map(|it| it.code.len()).sum::<usize>() / 2)
                .into(),
            exhausted: RefCell::default(),
            known: RefCell::default(),
        }
    }

    /// A small package is run whole. In a large one the trial starts close to the connection, and
    /// takes in more callers only if they may decide it.
    pub fn hear<'t>(&'t self, link: &'t Link<'t, 'a>) -> Record<'a> {
        let Some(narrow) = Plan::of(link, Scope::Narrow).filter(|it| !it.is_needless) else {
            return Record::by_default(link);
        };
        let wide = |share| {
            let plan = Plan::of(link, Scope::Whole).or_else(|| Plan::of(link, Scope::Near))?;
            self.attempt(&plan, share).ok()
        };
        let is_small = link.calls.program.relevance.is_small;
        if is_small && let Some(record) = wide(1) {
            return record;
        }
        let known = self.known.borrow().get(&narrow.key()).cloned();
        let other = |scope| {
            let plan = Plan::of(link, scope)?;
            let is_new = scope == Scope::Loose || plan.key() != narrow.key();
            is_new.then(|| self.attempt(&plan, 1).ok())?
        };
        let record = known.unwrap_or_else(|| match self.attempt(&narrow, 1) {
            Err(Failure::Unreached) => other(Scope::Own).or_else(|| other(Scope::Loose)),
            Err(Failure::Exhausted) => other(Scope::Own),
            Ok(record) => Some(record),
        });
        self.known.borrow_mut().insert(narrow.key(), record.clone());
        let may_help = !is_small && record.as_ref().is_some_and(Record::depends_on_callers);
        (may_help.then(|| wide(3)).flatten().or(record))
            .unwrap_or_else(|| Record::unreached(&narrow))
    }

    /// It gets one in `share` of the budget.
    fn attempt<'t>(&'t self, plan: &'t Plan<'t, 'a>, share: usize) -> Result<Record<'a>, Failure> {
        let link = plan.link;
        let place = (link.start.event.site, plan.last.function);
        let is_large = !link.calls.program.relevance.is_small;
        if is_large && plan.scope != Scope::Own && self.exhausted.borrow().contains(&place) {
            return Err(Failure::Exhausted);
        }
        let run = |meets_all| {
            let mut trial = Trial::new(self, link, plan);
            (trial.budget, trial.record.meets_all) = (trial.budget / share, meets_all);
            let is_one_call = trial.run();
            self.steps_left.update(|it| it.saturating_sub(trial.steps));
            (trial, is_one_call)
        };
        // Most programs treat all faults of the chain alike, so at first one stands for them all.
        let (mut trial, is_one_call) = match run(false) {
            (trial, _) if trial.tells_faults_apart => run(true),
            done => done,
        };
        if trial.is_exhausted {
            self.exhausted
                .borrow_mut()
                .extend((share == 1).then_some(place));
            return Err(Failure::Exhausted);
        }
        if !trial.record.has_handshake() {
            return Err(Failure::Unreached);
        }
        trial.record.is_sealed =
            is_one_call && link.is_whole() && !trial.is_lent && plan.scope != Scope::Loose;
        trial.record.is_whole_program = trial.is_thorough && link.calls.program.has_main();
        trial.record.account(plan, trial.is_cut_short, is_one_call);
        trial.record.settle();
        // A caller that was not followed may forgive a failure that it knows by its own code.
        trial.record.relies_on_order |= !trial.is_thorough
            && (trial.record.refusals().into_iter())
                .any(|it| self.options.is_tested_as_distrust(it));
        Ok(trial.record)
    }
}

enum Failure {
    Exhausted,
    Unreached,
}

impl<'p, 'a> Trial<'p, 'a> {
    fn new(court: &'p Court<'p, 'a>, link: &'p Link<'p, 'a>, plan: &'p Plan<'p, 'a>) -> Self {
        Self {
            program: link.calls.program,
            options: &court.options,
            summaries: &court.summaries,
            link,
            plan,
            record: Record::default(),
            cells: memory::Cells::default(),
            meanings: FxHashMap::default(),
            lambdas: Vec::new(),
            frame: statements::Frame::default(),
            hops: Vec::new(),
            handshake_hops: Vec::new(),
            check_depth: 0,
            depth: 0,
            entered: FxHashSet::default(),
            spent: FxHashMap::default(),
            thrown: Vec::new(),
            stopped: Vec::new(),
            changes: Vec::new(),
            passed_over: 1,
            splits: true,
            has_vague_writes: false,
            is_shared: false,
            is_lent: false,
            left_out: 0,
            in_callback: false,
            chain_depth: 0,
            is_apart: false,
            starts_at_main: false,
            is_thorough: plan.scope == Scope::Whole && link.calls.program.relevance.is_small,
            tells_faults_apart: false,
            // A loose trial goes on where the calls that set the objects up were not reached.
            is_cut_short: plan.scope == Scope::Loose,
            is_exhausted: false,
            steps: 0,
            budget: (court.steps_left.get() / 2).clamp(BUDGET / 10, BUDGET),
            nesting: 0,
            loops: 0,
        }
    }

    fn file(&self) -> &'p File<'a> {
        &self.program.files[self.frame.file as usize]
    }

    /// Gives up an attempt in which one fault stands for all.
    fn needs_all_faults(&mut self, needs: bool) {
        self.tells_faults_apart |= needs && !self.record.meets_all;
        self.is_exhausted |= self.tells_faults_apart;
    }

    /// Whether one call of one function made the connection and shook hands.
    fn run(&mut self) -> bool {
        let plan = self.plan;
        self.is_apart = true;
        for root in &plan.apart {
            let changes = self.changes_by(root);
            self.changes.push(changes);
        }
        self.is_apart = self.link.is_stray;
        let mut runs = vec![Run::new(Settings::by_default(self.link))];
        for root in &plan.stages {
            runs = self.enter(root, runs);
            runs = self.carried_over(runs);
        }
        let waiting = runs.clone();
        let mut calls = 0;
        while calls < MAX_CALLS_OF_A_STAGE && !self.record.has_handshake() && !runs.is_empty() {
            let ended = self.enter(&plan.last, runs);
            runs = self.carried_over(ended);
            if plan.is_deferred {
                let started =
                    runs.extract_if(.., |it| it.progress.is_started || self.link.is_stray);
                let mut started = Vec::from_iter(started);
                if plan.last.is_by_choice {
                    started.iter_mut().for_each(|it| it.weight *= RARE);
                    started.extend(waiting.clone());
                }
                self.shake_hands_unseen(started);
            }
            runs.retain(|it| it.progress.is_made || it.progress.has_context);
            calls += 1;
        }
        self.record.is_secondary = true;
        let is_exhausted = self.is_exhausted;
        for root in &plan.others {
            let mut runs = waiting.clone();
            runs.iter_mut()
                .for_each(|run| (run.progress.is_made, run.progress.has_context) = (true, true));
            if plan.stages.is_empty() {
                runs = Vec::from_iter(
                    self.record
                        .settings
                        .iter()
                        .map(|it| runs[0].with(it.clone(), 1.0)),
                );
            }
            self.enter(root, runs);
        }
        self.record.relies_on_order |= self.is_exhausted;
        self.is_exhausted = is_exhausted;
        calls == 1 && plan.stages.is_empty() && !plan.is_deferred
    }

    /// Calls a function whose callers are not followed. The runs that have met a peer end with it,
    /// and the others are given back, without those on which it failed.
    fn enter(&mut self, root: &Root, mut runs: Runs<'a>) -> Runs<'a> {
        let function = &self.program.functions[root.function];
        self.starts_at_main = function.outline.name == "main";
        self.passed_over += 1;
        self.entered.clear();
        runs = self.invoke(
            Atom::Function(root.function),
            function.site(),
            0,
            self.pushing(Value::ANY, runs),
        );
        for run in std::mem::take(&mut self.thrown) {
            self.end(run, Way::Threw);
        }
        let stopped = std::mem::take(&mut self.stopped);
        let mut results = Vec::new();
        for mut run in runs {
            let result = run.pop().value.atom;
            match run.progress.peer {
                Some(_) if self.starts_at_main => self.end(run, Way::Exited(result)),
                Some(_) => self.end(run, Way::Returned(result)),
                None => results.push((result, run)),
            }
        }
        let furthest = |runs: &mut dyn Iterator<Item = &Run>| runs.map(|it| it.calls).max();
        if furthest(&mut stopped.iter()) > furthest(&mut results.iter().map(|(_, it)| it)) {
            let most = furthest(&mut stopped.iter());
            return stopped
                .into_iter()
                .filter(|it| Some(it.calls) == most)
                .collect();
        }
        succeeded(results)
    }

    /// Between two calls anything may happen to the program's variables, but the objects stay.
    fn carried_over(&mut self, mut runs: Runs<'a>) -> Runs<'a> {
        for run in &mut runs {
            run.stack.clear();
            run.forget(|it| {
                !it.held.summary().atom.is_own() || self.cells.owner(it.cell).is_some()
            });
        }
        self.merged(runs)
    }

    fn changes_by(&mut self, root: &Root) -> Vec<(Rc<Settings<'a>>, f64)> {
        let untouched = Run::new(Settings::by_default(self.link));
        let runs = self.enter(root, vec![untouched.clone()]);
        let total: f64 = runs.iter().map(|it| it.weight).sum();
        let share = if root.is_by_choice { RARE } else { 1.0 };
        let mut changes = Vec::from_iter(
            runs.iter()
                .map(|it| (it.settings.clone(), share * it.weight / total)),
        );
        if root.is_by_choice || changes.is_empty() {
            changes.push((untouched.settings, 1.0));
        } else if changes.iter().any(|(it, _)| it.protects()) {
            // Nothing shows that it is called before the handshake.
            self.record.relies_on_order = true;
        }
        changes
    }
}

/// The runs that gave the same kind of result as the one that got furthest.
fn succeeded<'a>(mut results: Vec<(Atom<'a>, Run<'a>)>) -> Runs<'a> {
    let kind = |it: Atom| (it.compared("<", Atom::Int(0)) == Some(true), it.truth());
    if results.iter().any(|(it, _)| !kind(*it).0) {
        results.retain(|(it, _)| !kind(*it).0);
    }
    if results
        .iter()
        .any(|(it, _)| it.is_own() || matches!(it, Atom::Address(_)))
    {
        results.retain(|(it, _)| *it != Atom::Int(0));
    }
    let is_whole = |run: &&(Atom, Run)| !run.1.progress.is_closed;
    let most = results
        .iter()
        .filter(is_whole)
        .map(|(_, it)| it.calls)
        .max();
    let furthest = results
        .iter()
        .filter(is_whole)
        .filter(|(_, it)| Some(it.calls) == most);
    let successes = Vec::from_iter(furthest.map(|(it, _)| it.truth()));
    results.retain(|(it, run)| {
        most.is_none()
            || !run.progress.is_closed
                && (it.truth().is_none()
                    || successes
                        .iter()
                        .any(|other| other.is_none() || *other == it.truth()))
    });
    results.into_iter().map(|(_, run)| run).collect()
}
