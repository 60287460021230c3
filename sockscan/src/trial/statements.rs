//! Takes runs through statements. Each method is given the runs that arrive, and gives those that
//! go on to the next statement.

use super::Trial;
use super::endings::Way;
use super::handshake::Peer;
use super::memory::{Cell, CellId};
use super::runs::{Held, RARE, Run, Runs, singled_out};
use super::values::{Atom, Taint, Value};
use crate::flow::{Reaction, reaction};
use crate::tree::{Expr, Jump, LoopKind, Stmt, Variable};

/// How often a loop that has to do with the connection is gone round.
const MAX_ROUNDS: usize = 4;
const MAX_RUNS: usize = 200;
const MAX_NESTING: usize = 600;

#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    pub cell: CellId,
    pub type_name: &'a str,
    pub is_array: bool,
    /// Its cell holds the address of what it stands for.
    pub is_reference: bool,
}

/// The function being run, and the runs that have jumped within it.
#[derive(Default)]
pub struct Frame<'a> {
    pub file: u32,
    pub class: Option<&'a str>,
    pub returns_bool: bool,
    pub locals: Vec<Local<'a>>,
    pub returned: Runs<'a>,
    pub jumps: Vec<(Jump<'a>, Runs<'a>)>,
}

impl<'a> Frame<'a> {
    fn arrivals(&mut self, jump: Jump<'a>, since: usize) -> Runs<'a> {
        let since = since.min(self.jumps.len());
        let arrived = self.jumps.extract_if(since.., |(it, _)| *it == jump);
        arrived.flat_map(|(_, runs)| runs).collect()
    }

    fn awaits_label_in(&self, statement: &Stmt<'a>) -> bool {
        let is_awaited = |label| self.jumps.iter().any(|(it, _)| *it == Jump::Goto(label));
        self.jumps.iter().any(|(it, _)| matches!(it, Jump::Goto(_)))
            && statement.has_statement(&|it| matches!(it, Stmt::Label(label) if is_awaited(label)))
    }
}

impl<'p, 'a> Trial<'p, 'a> {
    /// A function's body. A `goto` that leads backwards goes through it again.
    pub(super) fn body(&mut self, body: &'p [Stmt<'a>], runs: Runs<'a>) -> Runs<'a> {
        let mut ended = self.block(body, runs);
        for _ in 0..2 {
            if !self.frame.jumps.is_empty() {
                ended.extend(self.block(body, Vec::new()));
            }
        }
        ended
    }

    pub(super) fn block(&mut self, statements: &'p [Stmt<'a>], runs: Runs<'a>) -> Runs<'a> {
        let locals = self.frame.locals.len();
        let runs = self.sequence(statements, runs);
        self.frame.locals.truncate(locals);
        runs
    }

    pub(super) fn sequence(&mut self, statements: &'p [Stmt<'a>], runs: Runs<'a>) -> Runs<'a> {
        statements
            .iter()
            .fold(runs, |runs, it| self.statement(it, runs))
    }

    fn statement(&mut self, statement: &'p Stmt<'a>, runs: Runs<'a>) -> Runs<'a> {
        let binds = matches!(statement, Stmt::Declare(_));
        if runs.is_empty() && !binds && !self.frame.awaits_label_in(statement) {
            return runs;
        }
        self.steps += runs.len();
        self.is_exhausted |=
            self.steps > self.budget || self.nesting > MAX_NESTING || runs.len() > MAX_RUNS;
        if self.is_exhausted {
            return Vec::new();
        }
        self.nesting += 1;
        let runs = self.any_statement(statement, runs);
        self.nesting -= 1;
        let runs = self.merged(runs);
        self.unsettled(runs)
    }

    fn any_statement(&mut self, statement: &'p Stmt<'a>, mut runs: Runs<'a>) -> Runs<'a> {
        match statement {
            Stmt::Expr(expression) => return self.discard(expression, runs),
            Stmt::Declare(variables) => {
                return variables
                    .iter()
                    .fold(runs, |runs, it| self.declare(it, runs));
            }
            Stmt::Block(statements) => return self.block(statements, runs),
            Stmt::If(arms, otherwise) => return self.choose(arms, otherwise.as_deref(), runs),
            Stmt::Either(arms, directives) if directives.is_empty() => {
                return self.catch(arms, runs);
            }
            Stmt::Either(arms, directives) => return self.builds(arms, directives, runs),
            Stmt::Loop {
                kind,
                condition,
                body,
                ..
            } => return self.repeat(*kind, condition, body, runs),
            Stmt::Switch(subject, body) => return self.switch(subject, body, runs),
            Stmt::Case(_) => return runs,
            Stmt::Label(label) => {
                runs.extend(self.frame.arrivals(Jump::Goto(label), 0));
                return runs;
            }
            Stmt::Return(value) => self.give_back(value.as_ref(), runs),
            Stmt::Throw(value) => {
                let mut thrown = self.discard(value, runs);
                let is_singled_out = singled_out(&thrown);
                thrown
                    .iter_mut()
                    .for_each(|it| it.progress.has_left |= is_singled_out(it));
                self.thrown.extend(thrown);
            }
            Stmt::Jump(jump) => self.frame.jumps.push((*jump, runs)),
        }
        Vec::new()
    }

    fn give_back(&mut self, value: Option<&'p Expr<'a>>, runs: Runs<'a>) {
        let is_singled_out = singled_out(&runs);
        let mut runs = match value {
            Some(value) if self.frame.returns_bool => self.truth_value(value, runs),
            Some(value) => self.evaluate(value, runs),
            None => self.pushing(Value::ANY, runs),
        };
        for run in &mut runs {
            let mut value = run.pop().value;
            if is_singled_out(run) {
                run.progress.has_left = true;
                value.taint = value.taint.max(Taint::Verdict);
            }
            run.push(value);
        }
        self.frame.returned.extend(runs);
    }

    fn choose(
        &mut self,
        arms: &'p [(Expr<'a>, Stmt<'a>)],
        otherwise: Option<&'p Stmt<'a>>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let mut ended = Vec::new();
        for (at, (condition, then)) in arms.iter().enumerate() {
            let (mut yes, mut no) = self.branch(condition, runs);
            let has_failure = yes
                .iter()
                .chain(&no)
                .any(|it| it.progress.peer == Some(Peer::Broken));
            if has_failure
                && (reaction(&mut [then].into_iter(), false) == Reaction::Acts
                    || at + 1 < arms.len()
                    || otherwise.is_some())
            {
                follow_failure(&mut yes, &no, self.depth);
                follow_failure(&mut no, &yes, self.depth);
            }
            let had_failed = no
                .iter()
                .chain(&ended)
                .any(|it: &Run| it.progress.failed_at.is_some());
            let outer = self.left_out;
            self.left_out |= left_out(&yes, &no);
            let mut through = self.statement(then, yes);
            self.left_out = outer;
            if otherwise.is_none() && !had_failed {
                // It has met the others again, and nothing has come of its detour.
                let unmarked = through
                    .iter_mut()
                    .filter(|it| !it.progress.is_in_doubt && !it.progress.has_noted);
                for run in unmarked {
                    (run.progress.failed_at).take_if(|it| usize::from(*it) >= self.depth);
                }
            }
            ended.extend(through);
            runs = no;
        }
        ended.extend(match otherwise {
            Some(otherwise) => self.statement(otherwise, runs),
            None => runs,
        });
        ended
    }

    /// A `try` and its handlers. What other code throws counts only if a handler has to do with TLS.
    fn catch(&mut self, arms: &'p [Vec<Stmt<'a>>], runs: Runs<'a>) -> Runs<'a> {
        let Some((tried, handlers)) = arms.split_first() else {
            return runs;
        };
        let (outer, depth) = (
            std::mem::take(&mut self.thrown),
            runs.first().map_or(0, |it| it.stack.len()),
        );
        let concerns = handlers.iter().flatten().any(|it| self.plan.is_within(it));
        let early = runs
            .iter()
            .filter(|it| concerns && it.progress.peer.is_none());
        let early = Vec::from_iter(early.map(|it| it.with(it.settings.clone(), it.weight * RARE)));
        let mut ended = self.block(tried, runs);
        let mut caught = std::mem::replace(&mut self.thrown, outer);
        caught.extend(early);
        for run in &mut caught {
            run.stack.truncate(depth);
            run.weight /= handlers.len().max(1) as f64;
        }
        for handler in handlers {
            ended.extend(self.block(handler, caught.clone()));
        }
        ended
    }

    fn repeat(
        &mut self,
        kind: LoopKind,
        condition: &'p Expr<'a>,
        body: &'p Stmt<'a>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        // `continue` leads to the step of a `for`, and to the test of a `do`.
        let (body, tail) = match body {
            Stmt::Block(parts) if kind != LoopKind::While && parts.len() == 2 => {
                (&parts[0], Some(&parts[1]))
            }
            _ => (body, None),
        };
        let is_endless = kind != LoopKind::Do && matches!(condition, Expr::Int(1));
        let (mut ended, mut seen, mut dropped) = (Vec::new(), Runs::new(), Runs::new());
        let is_within = std::cell::LazyCell::new({
            let plan = self.plan;
            move || plan.is_within(body)
        });
        let mut only_breaks = true;
        for round in 0..=MAX_ROUNDS {
            let (inside, left) = self.branch(condition, runs);
            only_breaks &= round == 0 || left.is_empty();
            ended.extend(left);
            runs = inside;
            let is_searching =
                self.is_thorough || !self.record.has_handshake() && self.plan.stages.is_empty();
            dropped.extend(runs.extract_if(.., |run| {
                seen.iter()
                    .any(|it| it.is_like(run) && !(is_searching && has_new_constant(run, it)))
            }));
            let goes_round = round == 0
                || (round < MAX_ROUNDS
                    && !runs.is_empty()
                    && (round == 1 && self.is_thorough || *is_within));
            if !goes_round || (runs.is_empty() && round > 0) {
                break;
            }
            seen.extend(runs.iter().cloned());
            let jumps = self.frame.jumps.len();
            self.loops += 1;
            runs = self.statement(body, runs);
            self.loops -= 1;
            runs.extend(self.frame.arrivals(Jump::Continue, jumps));
            runs = self.merged(runs);
            match tail {
                Some(Stmt::If(test, _)) if kind == LoopKind::Do => {
                    let left;
                    (runs, left) = self.branch(&test[0].0, runs);
                    only_breaks &= left.is_empty();
                    ended.extend(left);
                }
                Some(step) => runs = self.statement(step, runs),
                None => {}
            }
            ended.extend(self.frame.arrivals(Jump::Break, jumps));
        }
        dropped.extend(runs);
        if is_endless && ended.is_empty() && self.frame.returned.is_empty() {
            // An event loop: what the program does with the connection from here on is not seen.
            dropped
                .into_iter()
                .for_each(|it| self.end(it, Way::Returned(Atom::ANY)));
            return ended;
        }
        if only_breaks {
            // No run that has left has seen what a whole round stores, such as an option.
            let leaves = |run: &mut Run<'a>| {
                run.progress.peer.is_none() && ended.iter().any(|it| it.is_like(run))
            };
            let leaving = Vec::from_iter(dropped.extract_if(.., leaves));
            ended.extend(leaving);
        }
        // The rounds that are left out end as those that were run.
        for run in dropped {
            let is_its = |it: &&mut Run| {
                it.progress.peer == run.progress.peer && it.settings == run.settings
            };
            let total: f64 = ended.iter_mut().filter(is_its).map(|it| it.weight).sum();
            ended.iter_mut().filter(is_its).for_each(|it| {
                it.weight += run.weight * (it.weight / total.max(f64::MIN_POSITIVE))
            });
        }
        ended
    }

    fn switch(&mut self, subject: &'p Expr<'a>, body: &'p [Stmt<'a>], runs: Runs<'a>) -> Runs<'a> {
        let mut rest = self.evaluate(subject, runs);
        let mut entries: Vec<Runs> = Vec::new();
        let site = subject.site().unwrap_or_default();
        let mut cases = Vec::new();
        flatten(body, &mut cases);
        for case in &cases {
            let Stmt::Case(Some(label)) = case else {
                continue;
            };
            rest.iter_mut()
                .for_each(|run| run.stack.extend(run.stack.last().copied()));
            let both = self.evaluate(label, rest);
            let mut matched;
            (matched, rest) = self.test("==", label.site().unwrap_or(site), both);
            matched.iter_mut().for_each(Run::drop_top);
            entries.push(matched);
        }
        rest.iter_mut().for_each(Run::drop_top);
        let (locals, jumps) = (self.frame.locals.len(), self.frame.jumps.len());
        let (mut entries, mut runs) = (entries.into_iter(), Vec::new());
        for statement in cases {
            match statement {
                Stmt::Case(Some(_)) => runs.extend(entries.next().unwrap_or_default()),
                Stmt::Case(None) => runs.append(&mut rest),
                _ => runs = self.statement(statement, runs),
            }
        }
        self.frame.locals.truncate(locals);
        runs.extend(self.frame.arrivals(Jump::Break, jumps));
        runs.extend(rest);
        runs
    }

    pub(super) fn bind(&mut self, variable: &Variable<'a>) -> CellId {
        let cell = match variable.is_static && !variable.is_const {
            true => self.cells.id(Cell::Made(variable.site, variable.site)),
            false => self
                .cells
                .id(Cell::Local(self.depth, variable.site, variable.name)),
        };
        self.frame.locals.push(Local {
            name: variable.name,
            cell,
            type_name: if variable.is_pointer && variable.type_name == "bool" {
                ""
            } else {
                variable.type_name
            },
            is_array: variable.is_array,
            is_reference: variable.is_reference,
        });
        cell
    }

    fn declare(&mut self, variable: &'p Variable<'a>, mut runs: Runs<'a>) -> Runs<'a> {
        let cell = self.bind(variable);
        if variable.is_static && !variable.is_const && !self.starts_at_main {
            // It holds whatever an earlier call left there.
            return runs;
        }
        for run in &mut runs {
            match variable.is_static {
                true if run.slot(cell).is_none() => self.store(run, cell, Atom::Zeroed.into()),
                false if run.slot(cell).is_some() || self.cells.has_members(cell) => {
                    self.store(run, cell, super::memory::unknown(cell))
                }
                _ => {}
            }
        }
        let is_object = !variable.is_pointer && !variable.is_reference;
        let arguments = match &variable.value {
            Some(Expr::Construct(arguments)) => Some(arguments.iter().collect()),
            Some(Expr::List(items)) => Some(items.iter().map(|(_, it)| it).collect()),
            Some(_) => None,
            None => Some(Vec::new()),
        };
        if let Some(arguments) = arguments.filter(|_| is_object && !self.file().is_c()) {
            match self.construct(cell, variable.type_name, variable.site, &arguments, runs) {
                Ok(constructed) => return constructed,
                Err(untouched) => runs = untouched,
            }
        }
        let mut runs = match &variable.value {
            None => return runs,
            Some(Expr::List(items))
                if !matches!(items[..], [(None, _)])
                    || self.file().is_c() && !variable.is_pointer =>
            {
                return self.fill(cell, variable, items, runs);
            }
            Some(value) if variable.type_name == "bool" && is_object => {
                self.truth_value(value, runs)
            }
            Some(value) => self.evaluate(value, runs),
        };
        for run in &mut runs {
            let source = run.pop();
            self.initialise(run, cell, variable.is_reference, source);
        }
        runs
    }

    pub(super) fn initialise(
        &mut self,
        run: &mut Run<'a>,
        cell: CellId,
        is_reference: bool,
        source: super::runs::Operand<'a>,
    ) {
        if !is_reference {
            return self.copy(run, cell, source);
        }
        let referent = source.origin.unwrap_or_else(|| {
            let temporary = self.cells.id(Cell::Member(cell, "&"));
            run.hold(temporary, self.passed_over, Held::One(source.value));
            temporary
        });
        run.hold(
            cell,
            self.passed_over,
            Held::One(Atom::Address(referent).into()),
        );
    }

    /// Gives a struct or an array its braced values.
    fn fill(
        &mut self,
        cell: CellId,
        variable: &Variable<'a>,
        items: &'p [(Option<&'a str>, Expr<'a>)],
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let is_zero = matches!(items, [] | [(None, Expr::Int(0))]);
        let members = if is_zero || variable.is_array {
            Vec::new()
        } else {
            self.program.members(variable.type_name)
        };
        let name_of = |at: usize| items[at].0.or(members.get(at).copied());
        if !variable.is_array && (is_zero || (0..items.len()).all(|at| name_of(at).is_some())) {
            runs.iter_mut()
                .for_each(|run| self.store(run, cell, Atom::Zeroed.into()));
        }
        for (at, (_, item)) in items.iter().enumerate().filter(|_| !is_zero) {
            runs = self.evaluate(item, runs);
            for run in &mut runs {
                let source = run.pop();
                if let Some(name) = name_of(at) {
                    let member = self.cells.id(Cell::Member(cell, name));
                    self.copy(run, member, source);
                }
            }
            runs = self.merged(runs);
        }
        runs
    }
}

/// The statements of a `switch`, with the cases that stand within an `#if` or a block brought out.
fn flatten<'p, 'a>(body: &'p [Stmt<'a>], found: &mut Vec<&'p Stmt<'a>>) {
    let has_case = |all: &[Stmt]| all.iter().any(|it| matches!(it, Stmt::Case(_)));
    for statement in body {
        match statement {
            Stmt::Block(inner) if has_case(inner) => flatten(inner, found),
            Stmt::Either(arms, _) if arms.iter().any(|it| has_case(it)) => {
                arms.iter().for_each(|it| flatten(it, found));
            }
            _ => found.push(statement),
        }
    }
}

/// A bit for each bad peer that passes an arm by, where a good one goes through it.
fn left_out(arm: &[Run], rest: &[Run]) -> u8 {
    let is_singled_out = singled_out(rest);
    let passing = rest
        .iter()
        .filter(|it| !arm.is_empty() && is_singled_out(it));
    let peers = passing.filter_map(|it| it.progress.peer);
    peers.fold(0, |all, it| all | 1 << it as u8)
}

/// Notes the bad peers that take a failed handshake's side of a branch, away from a good one.
fn follow_failure(side: &mut [Run], other: &[Run], depth: usize) {
    let weight = |runs: &[Run], peer| {
        let theirs = runs.iter().filter(|it| it.progress.peer == Some(peer));
        theirs.map(|it| it.weight).sum::<f64>()
    };
    if weight(side, Peer::Broken) > 0.0
        && weight(other, Peer::Broken) == 0.0
        && weight(other, Peer::Good) > 0.0
    {
        let is_singled_out = singled_out(side);
        for run in side.iter_mut().filter(|it| is_singled_out(it)) {
            run.progress.failed_at.get_or_insert(depth as u8);
        }
    }
}

/// Whether another round of a loop may go otherwise than the one that `earlier` started.
fn has_new_constant(run: &Run, earlier: &Run) -> bool {
    run.slots.iter().any(|slot| {
        let was_there = |value| {
            let old = earlier.slot(slot.cell);
            old.is_some_and(|it| it.held.alternatives().any(|(it, _)| it == value))
        };
        let mut values = slot.held.alternatives().map(|(it, _)| it);
        values.any(|it| {
            !it.is_assumed && !was_there(it) && (it.matters() || it.atom.truth().is_some())
        })
    })
}
