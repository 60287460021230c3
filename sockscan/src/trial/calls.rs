//! Decides what a call calls, and takes runs through the package's own functions.

use super::Trial;
use super::handshake::Peer;
use super::memory::{Cell, CellId, unknown};
use super::runs::{Held, Operand, Run, Runs, singled_out};
use super::statements::{Frame, Local};
use super::values::{Atom, Taint, Value};
use crate::flow::is_logger;
use crate::program::FunctionId;
use crate::source::{FunctionOutline, Kind, Site};
use crate::tree::{Expr, Function, Token, Variable};

const MAX_DEPTH: usize = 16;
/// In a large package, helpers are entered only so far from the functions that the plan names.
const MAX_HELPER_DEPTH: usize = 3;
/// The largest helper, in lexemes, that is entered for its result alone.
const GETTER_SIZE: usize = 40;
/// The largest that is entered because it is given something that matters, or reacts to a peer.
const HELPER_SIZE: usize = 700;
const MAX_RESULTS: usize = 48;

pub struct Lambda<'p, 'a> {
    pub site: Site,
    function: &'p Function<'a>,
    captured: Vec<Local<'a>>,
    file: u32,
    class: Option<&'a str>,
}

/// A call as it is written. Its object and its arguments are on the stack.
#[derive(Clone, Copy)]
pub struct Call<'p, 'a> {
    pub name: Token<'a>,
    pub arguments: &'p [Expr<'a>],
    pub count: usize,
    pub is_wanted: bool,
}

impl<'p, 'a> Trial<'p, 'a> {
    pub(super) fn call(
        &mut self,
        callee: &'p Expr<'a>,
        arguments: &'p [Expr<'a>],
        is_wanted: bool,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let site = callee.site().unwrap_or_default();
        let name = match callee {
            Expr::Name(name, _) | Expr::Member { name, .. } => *name,
            _ => Token {
                kind: Kind::Other,
                text: "",
                site,
                written: site,
            },
        };
        let call = Call {
            name,
            arguments,
            count: arguments.len(),
            is_wanted,
        };
        if self.plan.is_library_call(&name) {
            let is_method = self.program.api.methods.contains(name.text);
            runs = match callee {
                Expr::Member { base, .. } if is_method => self.evaluate(base, runs),
                _ if is_method => self.pushing(Value::ANY, runs),
                _ => runs,
            };
            runs = self.arguments(arguments, true, runs);
            return self.library_call(&name, arguments.len() + usize::from(is_method), runs);
        }
        let targets = match callee {
            Expr::Name(name, qualifier)
                if self.local(name.text).is_none() && !self.is_variable(name.text, *qualifier) =>
            {
                let targets = self.named_targets(name, *qualifier, arguments.len());
                if targets.is_empty() && !self.constructors(name.text, arguments.len()).is_empty() {
                    return self.create(name, arguments, runs);
                }
                let this = self.local("this");
                for run in &mut runs {
                    let this = this.map_or(Value::ANY, |it| self.held(run, it.cell).summary());
                    run.push(this);
                }
                targets
            }
            Expr::Member { base, name, arrow } if !self.file().is_c() => {
                let targets = self.methods(base, name, arguments.len());
                if targets.is_empty() && (!arrow || self.plan.callees(site).is_empty()) {
                    return self.foreign_method(base, *arrow, call, runs);
                }
                runs = self.object(base, *arrow, runs);
                for run in &mut runs {
                    let object = run.pop();
                    // A temporary object stands for itself by its address.
                    run.push(
                        object
                            .origin
                            .map_or(object.value, |it| Atom::Address(it).into()),
                    );
                }
                if targets.is_empty() {
                    self.plan.callees(site)
                } else {
                    targets
                }
            }
            _ => return self.call_pointer(callee, call, runs),
        };
        self.dispatch(&targets, call, runs)
    }

    pub(super) fn arguments(
        &mut self,
        arguments: impl IntoIterator<Item = &'p Expr<'a>>,
        splits: bool,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let outer = std::mem::replace(&mut self.splits, splits);
        let runs = arguments
            .into_iter()
            .fold(runs, |runs, it| self.evaluate(it, runs));
        self.splits = outer;
        runs
    }

    fn is_variable(&mut self, name: &'a str, qualifier: Option<&'a str>) -> bool {
        matches!(
            self.meaning(name, qualifier, self.frame.file),
            super::expressions::Meaning::Variable(_)
        )
    }

    fn among(
        &self,
        name: &str,
        count: usize,
        wanted: impl Fn(&FunctionOutline) -> bool,
    ) -> Vec<FunctionId> {
        let mut found = self.program.functions_named(name, self.frame.file, wanted);
        if found.len() > 1 {
            let commas = |&id: &FunctionId| {
                self.program.functions[id]
                    .header()
                    .iter()
                    .filter(|it| it.symbol == b',')
                    .count()
            };
            found.retain(|it| count <= commas(it) + 1);
            // Of several back ends with one interface, only the connection's own is meant.
            if found.iter().any(|&it| self.plan.holds(it)) {
                found.retain(|&it| self.plan.holds(it));
            }
        }
        found
    }

    fn named_targets(
        &self,
        name: &Token<'a>,
        qualifier: Option<&str>,
        count: usize,
    ) -> Vec<FunctionId> {
        let class = qualifier.or(self.frame.class);
        let mut found = self.among(name.text, count, |it| class.is_some() && it.class == class);
        if found.is_empty() && qualifier != Some("std") && !self.program.watched.contains(name.text)
        {
            found = self.among(name.text, count, |it| it.class.is_none());
        }
        if found.is_empty() && self.frame.class.is_some() {
            found = self.plan.callees(name.site);
            found.retain(|&it| self.program.functions[it].outline.class != Some(name.text));
        }
        found
    }

    fn methods(&self, base: &Expr<'a>, name: &Token<'a>, count: usize) -> Vec<FunctionId> {
        let class = match base {
            Expr::Name(name, _) => self.local(name.text).map(|it| it.type_name),
            _ => None,
        };
        let found = self.among(name.text, count, |it| class.is_some() && it.class == class);
        let is_of_standard_class = matches!(
            name.text,
            "get" | "reset" | "empty" | "size" | "c_str" | "release"
        );
        match found.is_empty()
            && (!is_of_standard_class || !self.plan.callees(name.site).is_empty())
        {
            true => self.among(name.text, count, |it| it.class.is_some()),
            false => found,
        }
    }

    fn constructors(&self, class: &str, count: usize) -> Vec<FunctionId> {
        match self.file().is_c() {
            true => Vec::new(),
            false => self.among(class, count, |it| it.class == Some(class)),
        }
    }

    /// The runs are given back untouched if the package has no constructor for `class`.
    pub(super) fn construct(
        &mut self,
        object: CellId,
        class: &'a str,
        site: Site,
        arguments: &[&'p Expr<'a>],
        mut runs: Runs<'a>,
    ) -> Result<Runs<'a>, Runs<'a>> {
        let name = Token {
            kind: Kind::Name,
            text: class,
            site,
            written: site,
        };
        let targets = self.constructors(class, arguments.len());
        if self.plan.is_library_call(&name) {
            runs = self.library_call(&name, 1, self.pushing(Value::ANY, runs));
        } else if targets.is_empty() {
            return Err(runs);
        } else {
            runs = self.pushing(Atom::Address(object).into(), runs);
            runs = self.arguments(arguments.iter().copied(), true, runs);
            let call = Call {
                name,
                arguments: &[],
                count: arguments.len(),
                is_wanted: false,
            };
            runs = self.each_target(&targets, call, runs);
        }
        runs.iter_mut().for_each(Run::drop_top);
        Ok(runs)
    }

    pub(super) fn create(
        &mut self,
        class: &Token<'a>,
        arguments: &'p [Expr<'a>],
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let object = self.made_at(class.site);
        let runs = match self.construct(
            object,
            class.text,
            class.site,
            &Vec::from_iter(arguments),
            runs,
        ) {
            Ok(runs) => runs,
            Err(runs) => arguments
                .iter()
                .fold(runs, |runs, it| self.discard(it, runs)),
        };
        self.pushing(Atom::Address(object).into(), runs)
    }

    pub(super) fn made_at(&mut self, site: Site) -> CellId {
        let caller = self.hops.last().map_or(site, |(it, _)| *it);
        self.cells.id(Cell::Made(site, caller))
    }

    fn call_pointer(
        &mut self,
        callee: &'p Expr<'a>,
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let mut runs = self.arguments([callee], true, runs);
        let mut ended = Vec::new();
        while let Some(target) = runs
            .first()
            .and_then(|it| Some(it.stack.last()?.value.atom))
        {
            let same = Vec::from_iter(runs.extract_if(.., |it| {
                it.stack.last().is_some_and(|it| it.value.atom == target)
            }));
            ended.extend(match target {
                Atom::Function(id) => self.dispatch(&[id], call, same),
                Atom::Lambda(_) => {
                    let runs = self.arguments(call.arguments, true, same);
                    self.invoke(target, call.name.site, call.count, runs)
                }
                Atom::Symbol(text) if self.program.watched.contains(text) => {
                    let runs = self.arguments(call.arguments, true, same);
                    let mut runs =
                        self.library_call(&Token { text, ..call.name }, call.count, runs);
                    runs.iter_mut()
                        .for_each(|run| _ = run.stack.swap_remove(run.stack.len() - 2));
                    runs
                }
                _ => {
                    let targets = self.plan.callees(call.name.site);
                    self.dispatch(
                        &targets,
                        Call {
                            name: Token {
                                text: if is_logger(call.name.text) {
                                    call.name.text
                                } else {
                                    ""
                                },
                                ..call.name
                            },
                            ..call
                        },
                        same,
                    )
                }
            });
        }
        ended
    }

    fn dispatch(&mut self, targets: &[FunctionId], call: Call<'p, 'a>, runs: Runs<'a>) -> Runs<'a> {
        let splits = targets
            .iter()
            .any(|&it| self.plan.holds(it) || self.is_thorough);
        let runs = self.arguments(call.arguments, splits, runs);
        self.each_target(targets, call, runs)
    }

    fn each_target(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        if targets.is_empty()
            || targets.len() > 3
            || !targets
                .iter()
                .any(|&it| self.is_worth_entering(it, call, &runs))
        {
            self.is_cut_short |= targets
                .iter()
                .any(|&it| self.plan.holds(it) && self.hops.iter().all(|(_, other)| *other != it))
                && !runs.iter().all(|it| it.progress.has_sent);
            return self.pass_over(targets, call, runs);
        }
        runs.iter_mut()
            .for_each(|run| run.weight /= targets.len() as f64);
        let mut ended = Vec::new();
        for &id in targets {
            ended.extend(self.invoke(Atom::Function(id), call.name.site, call.count, runs.clone()));
        }
        ended
    }

    fn is_worth_entering(&mut self, id: FunctionId, call: Call<'p, 'a>, runs: &Runs<'a>) -> bool {
        let function = &self.program.functions[id];
        if self.hops.len() >= MAX_DEPTH
            || self.hops.iter().any(|(_, it)| *it == id)
            || runs.iter().all(|it| it.progress.has_sent)
        {
            return false;
        }
        if self.plan.holds(id) {
            return true;
        }
        let (size, name) = (function.code().len(), function.outline.name);
        let helpers = self
            .hops
            .iter()
            .rev()
            .take_while(|(_, it)| !self.plan.holds(*it))
            .count();
        if self.option_key(call).is_some() || super::outside::is_known(name) {
            return false;
        }
        if self.is_thorough {
            return size <= 4 * HELPER_SIZE && helpers < 2 * MAX_HELPER_DEPTH;
        }
        let is_singled_out = singled_out(runs);
        let is_reaction = runs.iter().any(is_singled_out);
        let is_given_much = runs.iter().any(|run| {
            let given = &run.stack[run.stack.len().saturating_sub(call.count)..];
            given.iter().any(|&it| {
                let it = self.meant(run, it);
                it.taint > Taint::Depth
                    || (it.atom.is_own()
                        && (run.is_bad() || run.progress.peer.is_none() && size <= 4 * GETTER_SIZE))
            })
        });
        helpers < MAX_HELPER_DEPTH
            && !is_logger(name)
            && ((call.is_wanted && size <= GETTER_SIZE)
                || ((is_reaction || is_given_much) && size <= HELPER_SIZE))
    }

    /// Calls a function or a lambda with the object and the `count` arguments on the stack.
    pub(super) fn invoke(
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
                run.progress.counts_as_failed = false;
            }
            run.push(result);
            run.forget(|it| self.cells.owner(it.cell).is_some_and(|it| it >= self.depth));
        }
    }

    /// One that holds a call of the plan's, and is no verify callback, is run where it stands.
    pub(super) fn lambda(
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
        }
        self.pushing(atom.into(), runs)
    }
}
