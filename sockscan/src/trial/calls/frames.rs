//! Takes runs through a function or a lambda, from its parameters to its result.

use super::{Lambda, MAX_DEPTH};
use crate::source::Site;
use crate::tree::{Expr, Function, Variable};
use crate::trial::Trial;
use crate::trial::handshake::Peer;
use crate::trial::memory::unknown;
use crate::trial::runs::{Held, Operand, Run, Runs};
use crate::trial::statements::Frame;
use crate::trial::values::{Atom, Taint, Value};

const MAX_RESULTS: usize = 48;

impl<'p, 'a> Trial<'p, 'a> {
    /// Calls a function or a lambda with the object and the `count` arguments on the stack.
    pub(in crate::trial) fn invoke(
        &mut self,
        target: Atom<'a>,
        site: Site,
        count: usize,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let program = self.program;
        let (function, mut frame) = match target {
            Atom::Function(id) if let Some(tree) = program.tree(id) => {
                let definition = &program.functions[id];
                self.hops.push((site, id));
                self.entered.insert(id);
                (
                    tree,
                    Frame {
                        file: definition.file.number,
                        class: definition.outline.class,
                        returns_bool: tree.returns_bool,
                        ..Frame::default()
                    },
                )
            }
            Atom::Lambda(at) if self.depth < 2 * MAX_DEPTH => {
                let Lambda {
                    function,
                    ref captured,
                    file,
                    class,
                    ..
                } = self.lambdas[at];
                (
                    function,
                    Frame {
                        file,
                        class,
                        locals: captured.clone(),
                        ..Frame::default()
                    },
                )
            }
            _ => {
                self.is_cut_short = true;
                runs.iter_mut().for_each(|run| {
                    run.stack
                        .truncate(run.stack.len().saturating_sub(count + 1))
                });
                return self.pushing(Value::ANY, runs);
            }
        };
        std::mem::swap(&mut self.frame, &mut frame);
        let splits = std::mem::replace(&mut self.splits, true);
        self.depth += 1;
        runs = self.bind_parameters(target, function, count, runs);
        runs = self.body(&function.body, runs);
        runs = self.pushing(Value::ANY, runs);
        runs.append(&mut self.frame.returned);
        self.leave(&mut runs);
        if matches!(target, Atom::Function(_)) && !self.in_callback {
            runs = self.returned_far_enough(runs);
        }
        self.depth -= 1;
        (self.frame, self.splits) = (frame, splits);
        if matches!(target, Atom::Function(_)) {
            self.hops.pop();
        }
        self.merged(runs)
    }

    fn bind_parameters(
        &mut self,
        target: Atom<'a>,
        function: &'p Function<'a>,
        count: usize,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let this = Variable {
            name: "this",
            type_name: self.frame.class.unwrap_or_default(),
            ..Variable::default()
        };
        let this = (self.frame.class.is_some() && matches!(target, Atom::Function(_)))
            .then(|| self.bind(&this));
        let cells = Vec::from_iter(function.parameters.iter().map(|it| self.bind(it)));
        let defaults = function
            .parameters
            .iter()
            .enumerate()
            .map(|(at, parameter)| match (&parameter.value, target) {
                _ if at < count => None,
                (Some(value), _) => self.constant(value, self.frame.file)?.number(),
                (None, Atom::Function(id)) => self.options.default_argument(id, at),
                _ => None,
            });
        let defaults = Vec::from_iter(defaults);
        let is_root = self.depth == 1;
        let is_public =
            matches!(target, Atom::Function(id) if self.program.relevance.uncalled.contains(&id));
        for run in &mut runs {
            let given = run.stack.split_off(run.stack.len().saturating_sub(count));
            let object = run.pop().value;
            if let Some(this) = this.filter(|_| object != Value::ANY) {
                self.store(run, this, object);
            }
            for (at, (parameter, &cell)) in function.parameters.iter().zip(&cells).enumerate() {
                let source: Operand = match (given.get(at), defaults[at]) {
                    (Some(given), _) => *given,
                    (None, Some(_)) if is_root && !is_public => continue,
                    (None, Some(default)) if is_root => {
                        run.hold(cell, self.passed_over, Held::usually(default));
                        continue;
                    }
                    (None, Some(default)) => Value::from(Atom::Int(default)).into(),
                    (None, None) if self.starts_at_main && is_root => Value {
                        taint: Taint::User,
                        ..unknown(cell)
                    }
                    .into(),
                    (None, None) => continue,
                };
                self.initialise(run, cell, parameter.is_reference, source);
            }
        }
        self.merged(runs)
    }

    /// Drops the locals of the function that has ended. Its result is on the stack.
    fn leave(&mut self, runs: &mut Runs<'a>) {
        let is_crowded = runs.len() > MAX_RESULTS;
        let results = |peer| {
            Vec::from_iter(
                runs.iter()
                    .filter(|it| it.progress.peer == Some(peer))
                    .filter_map(|it| it.stack.last()?.value.atom.number()),
            )
        };
        let (broken, good) = (results(Peer::Broken), results(Peer::Good));
        let site = self.hops.last().map(|it| it.0).unwrap_or_default();
        for run in runs {
            let mut result = run.pop().value;
            // In a large package, a caller may heed a failure in ways that are not followed.
            let is_failure = result
                .atom
                .number()
                .is_some_and(|it| broken.contains(&it) && good.iter().any(|&good| good != it));
            run.doubt(
                is_failure && result.taint == Taint::Verdict && !self.is_thorough,
                site,
            );
            if is_crowded && !result.matters() && run.progress.peer.is_none() {
                result = Value::ANY;
            }
            // A result says that the peer failed only to a caller who tests it.
            if self.depth > 1 && result.atom.truth().is_some() {
                (run.progress.failed_at).take_if(|it| usize::from(*it) >= self.depth);
            }
            run.push(result);
            run.forget(|it| self.cells.owner(it.cell).is_some_and(|it| it >= self.depth));
        }
    }

    /// One that holds a call of the plan's, and is no verify callback, is run where it stands.
    pub(in crate::trial) fn lambda(
        &mut self,
        site: Site,
        function: &'p Function<'a>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let known = self.lambdas.iter().position(|it| it.site == site);
        let atom = Atom::Lambda(known.unwrap_or(self.lambdas.len()));
        let lambda = Lambda {
            site,
            function,
            captured: self.frame.locals.clone(),
            file: self.frame.file,
            class: self.frame.class,
        };
        match known {
            Some(at) => self.lambdas[at] = lambda,
            None => self.lambdas.push(lambda),
        }
        if !self.plan.is_callback(site)
            && function.body.iter().any(|it| self.plan.is_within(it))
            && !function.is_called_at_once
        {
            runs = self.invoke(atom, site, 0, self.pushing(Value::ANY, runs));
            runs.iter_mut().for_each(Run::drop_top);
        } else if !self.plan.is_callback(site) && !function.is_called_at_once {
            // Whoever is given it may call it.
            for local in self.frame.locals.clone() {
                let assigns = |it: &Expr| matches!(it, Expr::Assign(_, parts) if matches!(&parts[0], Expr::Name(name, _) if name.text == local.name));
                if function.body.iter().any(|it| it.has_expression(&assigns)) {
                    runs.iter_mut()
                        .for_each(|run| self.becomes_option(run, local.cell));
                }
            }
        }
        self.pushing(atom.into(), runs)
    }
}
