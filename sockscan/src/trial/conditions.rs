//! Sends each run to the side of a branch that its values choose, or to both.

use super::Trial;
use super::expressions::as_reaction;
use super::handshake::Peer;
use super::memory::Cell;
use super::runs::{Held, Operand, RARE, Run, Runs};
use super::values::{Atom, Taint, Value, mirrored, negated};
use crate::source::Site;
use crate::tree::{Expr, compare};

/// The runs on which a condition holds, and those on which it does not.
pub type Sides<'a> = (Runs<'a>, Runs<'a>);

impl<'p, 'a> Trial<'p, 'a> {
    pub(super) fn branch(&mut self, condition: &'p Expr<'a>, runs: Runs<'a>) -> Sides<'a> {
        if runs.is_empty() {
            return (Vec::new(), runs);
        }
        let splits = std::mem::replace(&mut self.splits, true);
        let (yes, no) = match condition {
            Expr::Unary("!", inner) => {
                let (no, yes) = self.branch(inner, runs);
                (yes, no)
            }
            Expr::Binary("&&", parts) => {
                let (first, mut no) = self.branch(&parts[0], runs);
                let (yes, second) = self.branch(&parts[1], first);
                no.extend(second);
                (yes, no)
            }
            Expr::Binary("||", parts) => {
                let (mut yes, first) = self.branch(&parts[0], runs);
                let (second, no) = self.branch(&parts[1], first);
                yes.extend(second);
                (yes, no)
            }
            Expr::Binary(operator, parts) if compare(operator, 0, 0).is_some() => {
                let runs = self.evaluate(&parts[0], runs);
                let runs = self.evaluate(&parts[1], runs);
                self.test(
                    operator,
                    condition.site().or(parts[1].site()).unwrap_or_default(),
                    runs,
                )
            }
            _ => {
                let runs = self.evaluate(condition, runs);
                let runs = self.pushing(Atom::Int(0).into(), runs);
                self.test("!=", condition.site().unwrap_or_default(), runs)
            }
        };
        self.splits = splits;
        (self.merged(yes), self.merged(no))
    }

    /// Pushes 1 or 0.
    pub(super) fn truth_value(&mut self, condition: &'p Expr<'a>, runs: Runs<'a>) -> Runs<'a> {
        let (yes, no) = self.branch(condition, runs);
        let mut all = as_reaction(self.pushing(Atom::Int(1).into(), yes));
        all.extend(as_reaction(self.pushing(Atom::Int(0).into(), no)));
        all
    }

    /// Compares the two operands on top of each stack.
    pub(super) fn test(&mut self, operator: &str, site: Site, runs: Runs<'a>) -> Sides<'a> {
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for mut run in runs {
            let (right, left) = (run.pop(), run.pop());
            let (left, operator, right) = match matches!(left.value.atom, Atom::Open(_))
                && right.value.taint != Taint::User
            {
                true => (left, operator, right),
                false if matches!(right.value.atom, Atom::Open(_)) => {
                    (right, mirrored(operator), left)
                }
                false => (left, operator, right),
            };
            let is_code = |it: Value, other: Value| {
                it.taint == Taint::Verdict
                    && other.taint != Taint::Verdict
                    && other
                        .atom
                        .number()
                        .is_some_and(|it| self.link.library.trial.is_fault(it))
            };
            self.needs_all_faults(
                run.is_bad()
                    && (is_code(left.value, right.value) || is_code(right.value, left.value)),
            );
            self.needs_all_faults(
                left.value.taint == Taint::Depth || right.value.taint == Taint::Depth,
            );
            let known = left.value.atom.compared(operator, right.value.atom);
            match known.or_else(|| self.given_object(left, operator, right)) {
                Some(true) => yes.push(run),
                Some(false) => no.push(run),
                None => {
                    let may_test_peer = self.may_test_peer(&run, left.value, operator, right.value);
                    run.doubt(may_test_peer, site);
                    let shares = shares(left.value, operator, right.value);
                    for (side, taken) in [(&mut no, false), (&mut yes, true)] {
                        let mut turned = run.turned(site, taken, shares[usize::from(taken)]);
                        self.assume(
                            &mut turned,
                            left,
                            if taken { operator } else { negated(operator) },
                            right.value,
                        );
                        side.push(turned);
                    }
                }
            }
        }
        (yes, no)
    }

    /// A setting matters only on the runs where there is something to set it on.
    fn given_object(&self, tested: Operand, operator: &str, other: Operand) -> Option<bool> {
        let (Cell::Local(_, _, name) | Cell::Member(_, name) | Cell::Named(name)) =
            self.cells.get(tested.origin?)
        else {
            return None;
        };
        let is_there =
            self.is_apart && other.value.atom == Atom::Int(0) && self.plan.subjects.contains(&name);
        is_there.then(|| compare(operator, 1, 0)).flatten()
    }

    /// Whether the program may be telling this peer from a good one, in a way that is not followed.
    fn may_test_peer(&mut self, run: &Run, left: Value, operator: &str, right: Value) -> bool {
        let is_variable =
            |it: Value| matches!(it.atom, Atom::Open(_) | Atom::Text(_) | Atom::Address(_));
        let (taint, other) = (left.taint.max(right.taint), left.taint.min(right.taint));
        let compares = matches!(operator, "==" | "!=")
            && is_variable(left)
            && is_variable(right)
            && other < Taint::Certificate;
        let is_of_name = taint == Taint::NameTest || (taint == Taint::Name && compares);
        if is_of_name {
            self.record.name_examined = true;
        }
        match run.progress.peer {
            Some(Peer::Misnamed) if is_of_name => true,
            _ => {
                run.is_bad()
                    && (taint == Taint::Test
                        || taint == Taint::Verdict
                        || (taint == Taint::Digest && compares))
            }
        }
    }

    /// Narrows the variable that an operand came from.
    fn assume(&mut self, run: &mut Run<'a>, tested: Operand<'a>, operator: &str, other: Value<'a>) {
        let Some(cell) = tested.origin else {
            return;
        };
        let Held::One(mut value) = self.held(run, cell) else {
            return;
        };
        let Atom::Open(open) = value.atom else {
            return;
        };
        let narrowed = match (other.atom.number(), operator) {
            (Some(0), "==" | "!=") if tested.mask != 0 => {
                Some(Atom::Open(open.given_bits(tested.mask, operator == "!=")))
            }
            _ if tested.mask != 0 || value != tested.value => None,
            (Some(number), _) => open.given(operator, number),
            (None, "==") => Some(other.atom).filter(|it| matches!(it, Atom::Symbol(_))),
            _ => None,
        };
        if let Some(atom) = narrowed {
            // The rare value of an option stays apart from its default.
            value.is_assumed |= value == value.unassumed();
            run.hold(cell, self.passed_over, Held::One(Value { atom, ..value }));
        }
    }
}

/// The shares of the weight for which a comparison fails, and holds. Users give few arguments.
fn shares(left: Value, operator: &str, right: Value) -> [f64; 2] {
    match operator {
        ">" | ">=" if left.taint == Taint::User && right.taint != Taint::User => [1.0, RARE],
        "<" | "<=" if left.taint == Taint::User && right.taint != Taint::User => [RARE, 1.0],
        _ => [0.5; 2],
    }
}
