//! Walks statements.

use smallvec::SmallVec;

use super::branching::{BranchId, Guard, Switch, Way};
use super::conditions::Verdict;
use super::memory::{Arm, Object, ObjectId};
use super::reactions::{Reaction, reaction};
use super::{Value, Values, Walker};
use crate::tree::{Expr, Stmt, Variable};

/// How control leaves a statement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flow {
    Continues,
    Jumps,
    Returns,
}

/// The arms of one branching statement, as they are walked.
#[derive(Default)]
struct Arms<'a> {
    walked: SmallVec<[Arm<'a>; 2]>,
    branches: SmallVec<[BranchId; 2]>,
    flow: Option<Flow>,
}

impl Arms<'_> {
    fn add_empty(&mut self) {
        self.walked.push(Arm::skipped());
        self.flow = Some(Flow::Continues);
    }
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn block(&mut self, statements: &[Stmt<'a>]) -> Flow {
        let (locals, branch) = (self.frame.locals.len(), self.branch);
        self.frame.scope += 1;
        let flow = self.sequence(statements);
        self.frame.scope -= 1;
        self.frame.locals.truncate(locals);
        self.branch = branch;
        flow
    }

    fn sequence(&mut self, statements: &[Stmt<'a>]) -> Flow {
        let (mut flow, branch) = (Flow::Continues, self.branch);
        for statement in statements {
            if matches!(statement, Stmt::Label(_) | Stmt::Case(_)) {
                // Control may arrive from anywhere, and nothing is certain any more.
                (flow, self.branch) = (
                    Flow::Continues,
                    self.trace.open_branch(branch, Guard::default()),
                );
                self.frame
                    .locals
                    .iter()
                    .for_each(|&(_, id)| self.memory.blur(id));
            } else if flow == Flow::Continues {
                flow = self.statement(statement);
            } else if let Stmt::Declare(_) = statement {
                self.statement(statement);
            } else if holds_label(statement) {
                flow = self.statement(statement);
            }
        }
        flow
    }

    fn statement(&mut self, statement: &Stmt<'a>) -> Flow {
        match statement {
            Stmt::Expr(expression) => {
                self.discard(expression);
                if expression.exits() {
                    self.effects += 1;
                    return Flow::Returns;
                }
            }
            Stmt::Declare(variables) => variables.iter().for_each(|it| self.declare(it)),
            Stmt::Block(statements) => return self.block(statements),
            Stmt::If(arms, otherwise) => return self.choose(arms, otherwise.as_deref()),
            Stmt::Either(alternatives, _) => {
                let mut arms = Arms::default();
                for statements in alternatives {
                    // Every build that matters is taken to have the feature, so no branch opens.
                    self.arm(&mut arms, None, |walker| walker.sequence(statements));
                }
                return self.join(&arms);
            }
            Stmt::Loop {
                condition,
                body,
                changed,
                ..
            } => self.repeat(condition, body, changed),
            Stmt::Switch(subject, body) => return self.switch(subject, body),
            Stmt::Return(value) => {
                value.iter().for_each(|it| self.give_back(it));
                return Flow::Returns;
            }
            Stmt::Throw(value) => {
                self.discard(value);
                self.effects += 1;
                return Flow::Returns;
            }
            Stmt::Jump(_) => return Flow::Jumps,
            Stmt::Label(_) | Stmt::Case(_) => {}
        }
        Flow::Continues
    }

    /// A struct that is returned by value goes as the address of a lasting copy.
    fn give_back(&mut self, value: &Expr<'a>) {
        let (places, mut values) = match self.frame.returns_bool {
            true => (Default::default(), self.convert(value, true)),
            false => self.read(value),
        };
        if let [local] = places[..]
            && self.memory.is_local(local)
            && self.memory.has_members(local)
        {
            let copy = self.memory.object(Object::Heap(self.frame.context));
            self.copy(&places, &values, &[copy], false);
            values = Value::Address(copy).into();
        }
        self.frame.returns.unite(&values);
    }

    /// Walks one arm and undoes it, for [`Self::join`] to merge. With a `guard`, it is optional.
    fn arm(
        &mut self,
        arms: &mut Arms<'a>,
        guard: Option<Guard<'a>>,
        walk: impl FnOnce(&mut Self) -> Flow,
    ) {
        let (mark, branch) = (self.memory.mark(), self.branch);
        if let Some(guard) = guard {
            self.branch = self.trace.open_branch(branch, guard);
            arms.branches.push(self.branch);
        }
        let flow = walk(self);
        self.branch = branch;
        let left = (flow == Flow::Returns).then_some(self.frame.context);
        arms.walked.push(self.memory.rewind(mark, left));
        arms.flow = Some(arms.flow.map_or(flow, |others| others.min(flow)));
    }

    fn join(&mut self, arms: &Arms<'a>) -> Flow {
        self.memory.merge(&arms.walked);
        arms.flow.unwrap_or(Flow::Continues)
    }

    /// Tells the branches of these arms that they exclude each other.
    fn fork(&mut self, arms: &Arms, ways: usize) {
        for &arm in &arms.branches {
            self.trace.place_branch(arm, self.way(arms, arm, ways));
        }
    }

    fn way(&self, arms: &Arms, arm: BranchId, ways: usize) -> Way {
        Way {
            fork: arms.branches[0],
            arm,
            ways,
            is_rest: false,
            depth: self.stack.len(),
        }
    }

    /// Walks something that may or may not happen.
    pub(super) fn maybe(&mut self, walk: impl FnOnce(&mut Self)) {
        self.only_if(Guard::default(), walk);
    }

    pub(super) fn only_if(&mut self, guard: Guard<'a>, walk: impl FnOnce(&mut Self)) {
        let (mut arms, is_chosen) = (Arms::default(), !guard.switches.is_empty());
        self.arm(&mut arms, Some(guard), |walker| {
            walk(walker);
            Flow::Continues
        });
        if is_chosen {
            self.fork(&arms, 2);
        }
        arms.add_empty();
        self.join(&arms);
    }

    /// Notes on each API result that a condition tests what comes of the test.
    fn note_reaction(&mut self, verdict: &Verdict<'a>, arms: &[&Stmt<'a>], in_switch: bool) {
        if verdict.tests.is_empty() {
            return;
        }
        let reaction = reaction(&mut arms.iter().copied(), in_switch);
        if !matches!(reaction, Reaction::Prints | Reaction::Logs) {
            return;
        }
        for test in verdict.tests.iter().flat_map(|it| it.iter()) {
            let Some(id) = test.subject.event() else {
                continue;
            };
            let event = &mut self.trace.events[id];
            if event.reaction_to(test) == Reaction::Acts {
                event.idle_tests.push((test.site, reaction));
            }
        }
    }

    fn choose(&mut self, choices: &[(Expr<'a>, Stmt<'a>)], otherwise: Option<&Stmt<'a>>) -> Flow {
        let Some(((condition, then), others)) = choices.split_first() else {
            return otherwise.map_or(Flow::Continues, |it| self.statement(it));
        };
        let verdict = self.condition(condition);
        match verdict.truth {
            Some(true) => return self.statement(then),
            Some(false) => return self.choose(others, otherwise),
            None => {}
        }
        if !verdict.tests.is_empty() {
            let bodies = choices.iter().map(|(_, body)| body).chain(otherwise);
            self.note_reaction(&verdict, &Vec::from_iter(bodies), false);
        }
        let (mut arms, mut flows) = (Arms::default(), [Flow::Continues; 2]);
        for (taken, flow) in [true, false].into_iter().zip(&mut flows) {
            self.arm(&mut arms, Some(verdict.guard(taken)), |walker| {
                walker.assume(condition, taken);
                *flow = if taken {
                    walker.statement(then)
                } else {
                    walker.choose(others, otherwise)
                };
                *flow
            });
        }
        let [when_true, when_false] = flows.map(|flow| flow == Flow::Continues);
        self.fork(&arms, 2);
        if when_true != when_false {
            let arm = arms.branches[usize::from(when_false)];
            let rest = Way {
                is_rest: true,
                ..self.way(&arms, arm, 2)
            };
            self.branch = self
                .trace
                .open_branch(self.branch, verdict.guard(when_true));
            self.trace.place_branch(arm, rest);
            self.trace.place_branch(self.branch, rest);
        }
        self.join(&arms)
    }

    /// One round stands for all of them.
    fn repeat(&mut self, condition: &Expr<'a>, body: &Stmt<'a>, changed: &[&'a str]) {
        for &(name, id) in &self.frame.locals {
            if changed.contains(&name) {
                self.memory.blur(id);
            }
        }
        let verdict = self.condition(condition);
        let mut arms = Arms::default();
        if verdict.truth != Some(false) {
            let guard = verdict.truth.is_none().then(|| verdict.guard(true));
            self.arm(&mut arms, guard, |walker| {
                walker.statement(body).min(Flow::Jumps)
            });
        }
        if verdict.truth != Some(true) {
            arms.add_empty();
        }
        self.join(&arms);
    }

    fn switch(&mut self, subject: &Expr<'a>, body: &[Stmt<'a>]) -> Flow {
        let values = self.evaluate(subject);
        let mut arms = Arms::default();
        let (mut matched, mut has_default, mut falls) = (false, false, false);
        let mut chosen_by = Guard {
            checks_a_result: values.events().next().is_some(),
            ..Guard::default()
        };
        if !chosen_by.checks_a_result {
            let switch = self.switch_of(subject, true);
            chosen_by
                .switches
                .extend(switch.map(|it| Switch { truth: None, ..it }));
        }
        let (mut tested, mut not_through) = (Verdict::default(), 0);
        let cases = body.chunk_by(|_, next| !matches!(next, Stmt::Case(_)));
        for case in cases {
            let (facts, statements) = match case {
                [Stmt::Case(Some(label)), rest @ ..] => {
                    let label = self.evaluate(label);
                    let verdict = self.comparison("==", &values, &label, subject.site());
                    matched |= verdict.truth == Some(true);
                    tested.tests.extend(verdict.tests.iter().cloned());
                    let facts = (verdict.truth != Some(false)).then(|| verdict.guard(true).facts);
                    (facts, rest)
                }
                [Stmt::Case(None), rest @ ..] => {
                    has_default = true;
                    ((!matched).then(Vec::new), rest)
                }
                declarations => (Some(Vec::new()), declarations),
            };
            if let Some(facts) = if falls { Some(Vec::new()) } else { facts } {
                let guard = Guard {
                    facts,
                    ..chosen_by.clone()
                };
                self.arm(&mut arms, Some(guard), |walker| {
                    let flow = walker.sequence(statements);
                    falls = flow == Flow::Continues;
                    not_through += usize::from(flow != Flow::Jumps);
                    flow
                });
            }
        }
        if !matched && !has_default {
            arms.add_empty();
        }
        self.fork(&arms, (arms.walked.len() - not_through).max(1));
        self.note_reaction(&tested, &Vec::from_iter(body), true);
        match self.join(&arms) {
            Flow::Returns => Flow::Returns,
            _ => Flow::Continues,
        }
    }

    fn declare(&mut self, variable: &Variable<'a>) {
        let lasts = variable.is_static && !variable.is_const;
        if variable.is_reference
            && let Some(value) = &variable.value
            && let [id] = self.place(value)[..]
        {
            self.frame.locals.push((variable.name, id));
        } else if lasts {
            let id = self
                .memory
                .object(Object::Named(variable.site.offset, variable.name));
            self.frame.locals.push((variable.name, id));
            self.initialise(id, variable);
        } else {
            let id = self.new_local(variable, Values::default());
            self.initialise(id, variable);
        }
    }

    pub(super) fn new_local(&mut self, variable: &Variable<'a>, values: Values<'a>) -> ObjectId {
        let id = self.memory.object(Object::Local(
            self.frame.context,
            variable.name,
            self.frame.scope,
        ));
        self.memory
            .describe(id, self.program.tag(variable.type_name), false, false);
        self.memory.reset(id, values);
        self.frame.locals.push((variable.name, id));
        id
    }

    pub(super) fn initialise(&mut self, id: ObjectId, variable: &Variable<'a>) {
        let type_name = self.program.tag(variable.type_name);
        let is_constant = variable.is_const && !variable.is_pointer;
        self.memory
            .describe(id, type_name, variable.is_array, is_constant);
        let arguments = match &variable.value {
            Some(Expr::Construct(arguments)) => Some(arguments.iter().collect()),
            Some(Expr::List(items)) => Some(items.iter().map(|(_, item)| item).collect()),
            Some(_) => None,
            None => Some(Vec::new()),
        };
        if !variable.is_pointer && !variable.is_reference {
            self.library_object(type_name, variable.site);
        }
        let constructed = !variable.is_pointer
            && arguments
                .is_some_and(|it: Vec<_>| self.construct(id, type_name, variable.site, &it));
        match &variable.value {
            Some(value) if type_name == "bool" && !variable.is_array => {
                let truth = self.convert(value, true);
                self.store(&[id], &truth, true);
            }
            Some(value) if !constructed => drop(self.assign(&[id], value, true)),
            None if variable.is_static => self.store(&[id], &Value::Cleared.into(), true),
            _ => {}
        }
    }
}

fn holds_label(statement: &Stmt) -> bool {
    match statement {
        Stmt::Label(_) | Stmt::Case(_) => true,
        Stmt::Block(statements) => statements.iter().any(holds_label),
        Stmt::Either(arms, _) => arms.iter().flatten().any(holds_label),
        _ => false,
    }
}
