//! Evaluates expressions. Each leaves one operand on the stack of every run.

use super::Trial;
use super::handshake::Peer;
use super::memory::{Cell, CellId};
use super::runs::{Held, Operand, Run, Runs, singled_out};
use super::values::{Atom, Taint, Value, arithmetic};
use crate::source::Enumerator;
use crate::tree::{EITHER, Expr, Token, compare};
use crate::{flow, libraries, vocabulary};

/// What a name that is not a local variable stands for.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Constant(Atom<'a>),
    Variable(CellId),
    Array(CellId),
    Undeclared,
}

impl<'p, 'a> Trial<'p, 'a> {
    pub(super) fn pushing(&self, value: Value<'a>, mut runs: Runs<'a>) -> Runs<'a> {
        runs.iter_mut().for_each(|run| run.push(value));
        runs
    }

    /// Replaces the operand on top of each stack.
    fn mapping(mut runs: Runs<'a>, mut change: impl FnMut(Operand<'a>) -> Operand<'a>) -> Runs<'a> {
        for run in &mut runs {
            let top = run.pop();
            run.stack.push(change(top));
        }
        runs
    }

    pub(super) fn discard(&mut self, expression: &'p Expr<'a>, runs: Runs<'a>) -> Runs<'a> {
        let splits = std::mem::replace(&mut self.splits, false);
        let mut runs = match expression {
            Expr::Call(callee, arguments) => self.call(callee, arguments, false, runs),
            _ => self.evaluate(expression, runs),
        };
        self.splits = splits;
        runs.iter_mut().for_each(Run::drop_top);
        runs
    }

    pub(super) fn evaluate(&mut self, expression: &'p Expr<'a>, runs: Runs<'a>) -> Runs<'a> {
        self.steps += runs.len();
        self.is_exhausted |= self.steps > self.budget;
        if runs.is_empty() || self.is_exhausted {
            return Vec::new();
        }
        match expression {
            Expr::Unknown => self.pushing(Value::ANY, runs),
            Expr::Int(number) => self.pushing(Atom::Int(*number).into(), runs),
            Expr::Text(_, text) => self.pushing(Atom::Text(text).into(), runs),
            Expr::Name(name, Some(_)) if self.plan.is_library_call(name) => {
                let runs = self.pushing(Value::ANY, runs);
                self.library_call(name, 1, runs)
            }
            Expr::Name(name, qualifier) if self.is_array(name.text, *qualifier) => {
                let runs = self.place(expression, runs);
                Self::mapping(runs, address)
            }
            Expr::Name(..) | Expr::Member { .. } | Expr::Unary("*", _) => {
                let runs = self.place(expression, runs);
                self.load(runs)
            }
            Expr::Index(_) => {
                let runs = self.place(expression, runs);
                // All the elements share a cell, so a test of one says nothing of the next.
                Self::mapping(self.load(runs), |it| it.value.into())
            }
            Expr::Unary("&", method) if matches!(&**method, Expr::Name(name, Some(_)) if self.plan.is_library_call(name)) => {
                self.evaluate(method, runs)
            }
            Expr::Unary("&", inner) => Self::mapping(self.place(inner, runs), address),
            Expr::Unary("!", _) | Expr::Binary("&&" | "||", _) => {
                self.truth_value(expression, runs)
            }
            Expr::Binary(operator, _) if compare(operator, 0, 0).is_some() => {
                self.truth_value(expression, runs)
            }
            Expr::Unary(operator, inner) => Self::mapping(self.evaluate(inner, runs), |it| {
                let atom = match (*operator, it.value.atom) {
                    ("-", atom) => atom.negative(),
                    ("~", Atom::Int(number)) => Atom::Int(!number),
                    ("+", atom) => atom,
                    _ => Atom::ANY,
                };
                Value::new(atom, it.value.taint).into()
            }),
            Expr::Binary(",", parts) => {
                let runs = self.discard(&parts[0], runs);
                self.evaluate(&parts[1], runs)
            }
            Expr::Binary(EITHER, parts) => self.either_value(parts, runs),
            Expr::Binary(operator, parts) => {
                let runs = self.evaluate(&parts[0], runs);
                let mut runs = self.evaluate(&parts[1], runs);
                for run in &mut runs {
                    let (right, left) = (run.pop(), run.pop());
                    self.needs_all_faults(
                        run.is_bad()
                            && *operator != "<<"
                            && left.value.taint.max(right.value.taint) == Taint::Verdict,
                    );
                    // A stream fills the variable on its right.
                    if let (">>", Atom::Open(_), Some(cell)) = (
                        *operator,
                        left.value.atom,
                        right.origin.filter(|_| !self.file().is_c()),
                    ) {
                        self.blur(run, cell, Taint::None);
                    }
                    run.stack.push(combined(operator, left, right));
                }
                runs
            }
            Expr::Assign(operator, parts) => self.assign(operator, &parts[0], &parts[1], runs),
            Expr::Choice(parts) => {
                let (yes, no) = self.branch(&parts[0], runs);
                let mut runs = as_reaction(self.evaluate(&parts[1], yes));
                runs.extend(as_reaction(self.evaluate(&parts[2], no)));
                self.merged(runs)
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments, true, runs),
            Expr::New(class, arguments) => self.create(class, arguments, runs),
            Expr::Lambda(site, function) => self.lambda(*site, function, runs),
            // A smart pointer stands for what it is given.
            Expr::Construct(items) => self.first_of(items.iter(), runs),
            Expr::List(items) if items.len() < 2 => {
                self.first_of(items.iter().map(|(_, it)| it), runs)
            }
            Expr::List(items) => self.table_row(items, runs),
        }
    }

    fn first_of(
        &mut self,
        mut items: impl Iterator<Item = &'p Expr<'a>>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let runs = match items.next() {
            Some(first) => self.evaluate(first, runs),
            None => self.pushing(Atom::Zeroed.into(), runs),
        };
        items.fold(runs, |runs, it| self.discard(it, runs))
    }

    /// A variable whose address goes into a table is an option from then on.
    fn table_row(
        &mut self,
        items: &'p [(Option<&'a str>, Expr<'a>)],
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        for (_, item) in items {
            if !matches!(item, Expr::Unary("&", _) | Expr::List(_) | Expr::Call(..)) {
                continue;
            }
            runs = self.evaluate(item, runs);
            for run in &mut runs {
                if let Atom::Address(cell) = run.pop().value.atom {
                    self.becomes_option(run, cell);
                }
            }
        }
        self.pushing(Value::ANY, runs)
    }

    pub(super) fn becomes_option(&mut self, run: &mut Run<'a>, cell: CellId) {
        if let Held::One(Value {
            atom: Atom::Int(default),
            ..
        }) = self.held(run, cell)
        {
            run.hold(cell, self.passed_over, Held::usually(default));
        }
    }

    fn assign(
        &mut self,
        operator: &str,
        target: &'p Expr<'a>,
        source: &'p Expr<'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let splits = std::mem::replace(&mut self.splits, true);
        let is_bool = matches!(target, Expr::Name(name, _) if self.local(name.text).is_some_and(|it| it.type_name == "bool"));
        let operator = operator.strip_suffix('=').unwrap_or_default();
        let mut runs = match is_bool && operator.is_empty() {
            true => self.truth_value(source, runs),
            false => self.evaluate(source, runs),
        };
        runs = self.place(target, runs);
        if !operator.is_empty() {
            runs.iter_mut()
                .for_each(|run| run.stack.extend(run.stack.last().copied()));
            runs = self.load(runs);
        }
        self.splits = splits;
        let is_singled_out = singled_out(&runs);
        for run in &mut runs {
            let old = (!operator.is_empty()).then(|| run.pop());
            let (place, mut source) = (run.pop(), run.pop());
            if let Some(old) = old {
                self.needs_all_faults(
                    run.is_bad() && operator == "&" && old.value.taint == Taint::Verdict,
                );
                source = combined(operator, old, source).value.into();
                // A counter must not make each round of a loop a new case.
                if matches!(operator, "+" | "-")
                    && let Atom::Int(number) = source.value.atom
                {
                    source.value.atom = if number > 0 && operator == "+" {
                        Atom::POSITIVE
                    } else {
                        Atom::ANY
                    };
                }
            }
            if is_singled_out(run) && source.value.atom.truth().is_some() {
                source.value.taint = source.value.taint.max(Taint::Verdict);
            }
            let is_sign = run.is_bad()
                && matches!(source.value.taint, Taint::Verdict | Taint::Test)
                && source.value.atom != Atom::Int(run.progress.verdict.min(0))
                || is_singled_out(run);
            let is_lasting = place.origin.is_none_or(|it| self.cells.owner(it).is_none());
            run.progress.has_noted |= is_sign && is_lasting && operator != "+";
            if is_lasting
                && !self.is_thorough
                && run.progress.peer == Some(Peer::Good)
                && source.value.atom.truth() == Some(true)
            {
                self.record.goes_without |= self.left_out;
            }
            if matches!(target, Expr::Index(_)) && !source.value.matters() {
                let old = place.origin.and_then(|it| run.slot(it));
                source = old
                    .map(|it| it.held.summary())
                    .filter(|it| it.matters())
                    .unwrap_or(Value::ANY)
                    .into();
            }
            if let Some(cell) = place.origin {
                self.copy(run, cell, source);
            }
            run.stack.push(Operand {
                value: source.value,
                ..place
            });
        }
        runs
    }

    /// Pushes an operand whose origin is the object meant, or a plain value where there is none.
    pub(super) fn place(&mut self, expression: &'p Expr<'a>, mut runs: Runs<'a>) -> Runs<'a> {
        match expression {
            Expr::Name(name, qualifier) => self.variable(name, *qualifier, runs),
            Expr::Member { base, name, arrow } => {
                runs = self.object(base, *arrow, runs);
                self.member(name.text, runs)
            }
            Expr::Unary("*", pointer) | Expr::Index(pointer) => self.object(pointer, true, runs),
            _ => self.evaluate(expression, runs),
        }
    }

    /// The place of what stands before `.` or `->`.
    pub(super) fn object(&mut self, base: &'p Expr<'a>, arrow: bool, runs: Runs<'a>) -> Runs<'a> {
        let splits = std::mem::replace(&mut self.splits, true);
        let mut runs = if arrow {
            self.evaluate(base, runs)
        } else {
            self.place(base, runs)
        };
        self.splits = splits;
        for run in &mut runs {
            let base = run.pop();
            let held = base
                .origin
                .and_then(|it| run.slot(it))
                .map_or(base.value, |it| it.held.summary());
            let value = if arrow { base.value } else { held };
            run.stack.push(match value.taint {
                // A part of the certificate, or of the command line, is one too.
                Taint::User | Taint::Certificate | Taint::Name | Taint::Digest
                    if !matches!(value.atom, Atom::Address(_)) =>
                {
                    Value::new(Atom::ANY, value.taint).into()
                }
                _ if value.atom.is_own()
                    || value.atom == Atom::Foreign
                    || matches!(value.atom, Atom::Function(_)) =>
                {
                    value.into()
                }
                // An option's value may be wrapped in a struct.
                _ if base
                    .origin
                    .is_some_and(|it| matches!(self.cells.get(it), Cell::Key(_))) =>
                {
                    at(base.origin)
                }
                _ if arrow => at(self.target(base)),
                _ => base,
            });
        }
        runs
    }

    fn member(&mut self, name: &'a str, runs: Runs<'a>) -> Runs<'a> {
        Self::mapping(runs, |whole| match whole.origin {
            None => Value::new(Atom::ANY, whole.value.taint).into(),
            Some(option) if matches!(self.cells.get(option), Cell::Key(_)) => whole,
            Some(whole) => at(Some(self.cells.id(Cell::Member(whole, name)))),
        })
    }

    fn variable(
        &mut self,
        name: &Token<'a>,
        qualifier: Option<&'a str>,
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let local = self.local(name.text).filter(|_| qualifier.is_none());
        let place = match local {
            Some(local) => at(Some(local.cell)),
            None => match self.meaning(name.text, qualifier, self.frame.file) {
                Meaning::Constant(atom) => Value::from(atom).into(),
                Meaning::Variable(cell) | Meaning::Array(cell) => at(Some(cell)),
                // In a method, it is a member.
                Meaning::Undeclared if let Some(this) = self.local("this") => {
                    for run in &mut runs {
                        let this = self.held(run, this.cell).summary();
                        run.stack.push(at(self.target(this.into())));
                    }
                    return self.member(name.text, runs);
                }
                Meaning::Undeclared => at(Some(self.cells.id(Cell::Named(name.text)))),
            },
        };
        for run in &mut runs {
            let referent = local
                .filter(|it| it.is_reference)
                .map(|it| self.held(run, it.cell).summary());
            run.stack
                .push(referent.map_or(place, |it| at(self.target(it.into()))));
        }
        runs
    }

    pub(super) fn local(&self, name: &str) -> Option<super::statements::Local<'a>> {
        self.frame
            .locals
            .iter()
            .rfind(|it| it.name == name)
            .copied()
    }

    fn is_array(&mut self, name: &'a str, qualifier: Option<&'a str>) -> bool {
        match self.local(name) {
            Some(local) => local.is_array,
            None => matches!(
                self.meaning(name, qualifier, self.frame.file),
                Meaning::Array(_)
            ),
        }
    }

    pub(super) fn meaning(
        &mut self,
        name: &'a str,
        qualifier: Option<&'a str>,
        file: u32,
    ) -> Meaning<'a> {
        let key = (file, qualifier.or(self.frame.class), name);
        if let Some(&known) = self.meanings.get(&key) {
            return known;
        }
        let program = self.program;
        let is_callable =
            |it: &crate::source::FunctionOutline| it.class.is_none() || it.class == key.1;
        let meaning = if let Some(atom) = self.named_constant(name, qualifier) {
            Meaning::Constant(atom)
        } else if let Some(global) = program.global_named(name, file) {
            let (cell, definition) = (
                self.cells.id(Cell::Global(global)),
                &program.globals[global],
            );
            let code = &definition.file.code[definition.outline.declaration.clone()];
            let is_array = code
                .windows(2)
                .any(|it| it[1].symbol == b'[' && definition.file.spelling(&it[0]) == name);
            if is_array {
                Meaning::Array(cell)
            } else {
                Meaning::Variable(cell)
            }
        } else if let Some(&function) = program.functions_named(name, file, is_callable).first() {
            Meaning::Constant(Atom::Function(function))
        } else if !name.contains(char::is_lowercase)
            || qualifier.is_some()
            || program.watched.contains(name) && name.contains('_')
        {
            Meaning::Constant(Atom::Symbol(name))
        } else {
            Meaning::Undeclared
        };
        self.meanings.insert(key, meaning);
        meaning
    }

    fn named_constant(&self, name: &'a str, qualifier: Option<&str>) -> Option<Atom<'a>> {
        let known = vocabulary::constant(name)
            .or_else(|| qualifier.and(libraries::qualified_constant(name)));
        let is_errno = name.len() > 2
            && name.starts_with('E')
            && name.bytes().all(|it| it.is_ascii_uppercase());
        Some(match (known, self.program.enumerator(name)) {
            (Some(flow::Value::Int(number)), _) | (None, Some(&Enumerator::Number(number))) => {
                Atom::Int(number)
            }
            (Some(_), _) => Atom::Symbol(name),
            (None, Some(&Enumerator::Alias(other))) => match vocabulary::constant(other) {
                Some(flow::Value::Int(number)) => Atom::Int(number),
                _ => Atom::Symbol(other),
            },
            _ if name == "EXIT_FAILURE" => Atom::Int(1),
            _ if name == "EOF" => Atom::Int(-1),
            _ if is_errno => Atom::POSITIVE,
            _ => Atom::Int(self.link.library.trial.code(name)?),
        })
    }

    /// The value of an initialiser, where it is that simple.
    pub(super) fn constant(&mut self, expression: &Expr<'a>, file: u32) -> Option<Atom<'a>> {
        match expression {
            Expr::Int(number) => Some(Atom::Int(*number)),
            Expr::Text(_, text) => Some(Atom::Text(text)),
            Expr::Name(name, qualifier) => match self.meaning(name.text, *qualifier, file) {
                Meaning::Constant(atom) => Some(atom),
                _ => None,
            },
            Expr::Binary(operator, parts) => {
                let [left, right] = parts.each_ref().map(|it| self.constant(it, file)?.number());
                arithmetic(operator, left?, right?).map(Atom::Int)
            }
            Expr::Unary("&", inner) => self.constant(inner, file),
            Expr::List(items) if items.len() == 1 => self.constant(&items[0].1, file),
            _ => None,
        }
    }
}

/// Marks the value on top of each stack where only a bad peer gets it.
pub fn as_reaction(mut runs: Runs) -> Runs {
    let is_singled_out = singled_out(&runs);
    for run in runs.iter_mut().filter(|it| is_singled_out(it)) {
        if let Some(top) = run
            .stack
            .last_mut()
            .filter(|it| it.value.atom.truth().is_some())
        {
            top.value.taint = top.value.taint.max(Taint::Verdict);
        }
    }
    runs
}

fn at<'a>(cell: Option<CellId>) -> Operand<'a> {
    Operand {
        origin: cell,
        ..Value::ANY.into()
    }
}

fn address(place: Operand) -> Operand {
    place
        .origin
        .map_or(place.value, |it| Atom::Address(it).into())
        .into()
}

fn combined<'a>(operator: &str, left: Operand<'a>, right: Operand<'a>) -> Operand<'a> {
    let (low, high) = (
        left.value.taint.min(right.value.taint),
        left.value.taint.max(right.value.taint),
    );
    let is_variable = |it: Operand| it.value.atom.number().is_none();
    let taint = match high {
        // Such as a comparison in constant time.
        Taint::Name | Taint::Digest
            if operator == "^" && low < high && is_variable(left) && is_variable(right) =>
        {
            Taint::Test
        }
        _ => high,
    };
    let value = Value::new(left.value.atom.combined(operator, right.value.atom), taint);
    match (operator, left.value.atom, right.value.atom) {
        ("&", Atom::Open(_), Atom::Int(mask)) if left.mask == 0 && mask as u32 != 0 => Operand {
            value,
            origin: left.origin,
            mask: mask as u32,
        },
        _ => value.into(),
    }
}
