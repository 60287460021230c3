//! Decides what a call calls.

mod entering;
mod frames;

use super::Trial;
use super::memory::{Cell, CellId};
use super::runs::{Run, Runs};
use super::statements::Local;
use super::values::{Atom, Value};
use crate::flow::is_logger;
use crate::program::FunctionId;
use crate::source::{FunctionOutline, Kind, Site};
use crate::tree::{Expr, Function, Token};

const MAX_DEPTH: usize = 16;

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
        let name = callee.called_name();
        let site = name.site;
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
}
