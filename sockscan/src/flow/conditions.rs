//! Decides conditions where the values allow it, and notes how API results are tested.

use super::branching::{Guard, Tests};
use super::trace::Test;
use super::{Value, Values, Walker};
use crate::source::Site;
use crate::tree::{Expr, compare, mirrored};

/// Its place, its operator, and the number that it compares with.
pub(super) type Comparison<'a> = (Option<Site>, &'a str, Option<i64>);

/// What one comparison has been given. A member may hold hundreds of results, and mostly the same.
#[derive(Default)]
pub(super) struct Compared<'a> {
    ever: Values<'a>,
    last: Values<'a>,
    tests: Tests<'a>,
}

#[derive(Default)]
pub(super) struct Verdict<'a> {
    pub truth: Option<bool>,
    /// The tests of API results that it makes.
    pub tests: Vec<Tests<'a>>,
    /// What is known if it is false, and if it is true.
    known: [Guard<'a>; 2],
}

impl<'a> Verdict<'a> {
    pub fn guard(&self, outcome: bool) -> Guard<'a> {
        Guard {
            checks_a_result: !self.tests.is_empty(),
            ..self.known[usize::from(outcome)].clone()
        }
    }

    pub fn values(&self) -> Values<'a> {
        self.truth
            .map_or(Value::Unknown, |it| Value::Int(it.into()))
            .into()
    }

    fn negated(mut self) -> Self {
        self.truth = self.truth.map(|it| !it);
        self.known.reverse();
        self
    }
}

pub(super) fn is_comparison(operator: &str) -> bool {
    compare(operator, 0, 0).is_some()
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn condition(&mut self, expression: &Expr<'a>) -> Verdict<'a> {
        let mut verdict = match expression {
            Expr::Unary("!", inner) => return self.condition(inner).negated(),
            Expr::Binary("&&", parts) => return self.connective(parts, true),
            Expr::Binary("||", parts) => return self.connective(parts, false),
            Expr::Binary(operator, parts) if is_comparison(operator) => {
                let [left, right] = parts.each_ref().map(|it| self.evaluate(it));
                let site = expression.site().or(parts[1].site());
                self.comparison(operator, &left, &right, site)
            }
            _ => {
                let values = self.evaluate(expression);
                self.comparison("!=", &values, &Value::Int(0).into(), expression.site())
            }
        };
        if verdict.truth.is_none() && verdict.tests.is_empty() {
            for (outcome, known) in [false, true].into_iter().zip(&mut verdict.known) {
                known.switches.extend(self.switch_of(expression, outcome));
            }
        }
        verdict
    }

    /// The right side is reached when the left is `goes_on`: true for `&&`, false for `||`.
    fn connective(&mut self, [left, right]: &[Expr<'a>; 2], goes_on: bool) -> Verdict<'a> {
        let mut first = self.condition(left);
        match first.truth {
            Some(truth) if truth == goes_on => return self.condition(right),
            Some(_) => return first,
            None => {}
        }
        let mut second = Verdict::default();
        self.only_if(first.guard(goes_on), |walker| {
            second = walker.condition(right);
        });
        for (outcome, (known, more)) in [false, true]
            .into_iter()
            .zip(first.known.iter_mut().zip(second.known))
        {
            known.facts.extend(more.facts);
            known.switches.extend(more.switches);
            if outcome != goes_on {
                // Either side may have decided.
                known.facts.clear();
                known.switches.iter_mut().for_each(|it| it.truth = None);
            }
        }
        first.truth = second.truth.filter(|&it| it != goes_on);
        first.tests.extend(second.tests);
        first
    }

    pub(super) fn comparison(
        &mut self,
        operator: &'a str,
        left: &Values<'a>,
        right: &Values<'a>,
        site: Option<Site>,
    ) -> Verdict<'a> {
        let mut verdict = Verdict {
            truth: left.agree(|a| right.agree(|b| decide(operator, a, b))),
            ..Verdict::default()
        };
        for (tested, operator, other) in
            [(left, operator, right), (right, mirrored(operator), left)]
        {
            if tested.events().next().is_some() {
                let tests = self.note_tests((site, operator, other.agree(Value::number)), tested);
                self.results_handled += 1;
                verdict.known[0].facts.push((tests.clone(), false));
                verdict.known[1].facts.push((tests.clone(), true));
                verdict.tests.push(tests);
            }
        }
        verdict
    }

    /// Gives the tests that a comparison makes, and notes the new ones on their calls.
    fn note_tests(&mut self, comparison: Comparison<'a>, tested: &Values<'a>) -> Tests<'a> {
        let known = self.comparisons.entry(comparison).or_default();
        if known.last != *tested {
            let ((site, operator, operand), mut tests) = (comparison, Vec::new());
            for (subject, id) in tested.iter().filter_map(|it| Some((it, it.event()?))) {
                let event = &mut self.trace.events[id];
                let site = site.unwrap_or(event.site);
                let test = Test {
                    subject,
                    operator,
                    operand,
                    site,
                };
                event.tests.extend(known.ever.add(subject).then_some(test));
                tests.push(test);
            }
            (known.last, known.tests) = (tested.clone(), tests.into());
        }
        known.tests.clone()
    }

    /// Narrows the local variables of a condition to the values that give it this outcome.
    pub(super) fn assume(&mut self, condition: &Expr<'a>, outcome: bool) {
        match condition {
            Expr::Unary("!", inner) => self.assume(inner, !outcome),
            Expr::Binary(operator @ ("&&" | "||"), parts) if (*operator == "&&") == outcome => {
                parts.iter().for_each(|part| self.assume(part, outcome));
            }
            Expr::Binary(operator @ ("==" | "!="), parts) => {
                let equal = (*operator == "==") == outcome;
                for [variable, other] in [[&parts[0], &parts[1]], [&parts[1], &parts[0]]] {
                    if matches!(other, Expr::Int(_) | Expr::Name(..))
                        && let Some(constant) = self.evaluate(other).agree(Some)
                        && matches!(constant, Value::Int(_) | Value::Name(_))
                    {
                        self.narrow(variable, constant, equal);
                    }
                }
            }
            _ => self.narrow(condition, Value::Int(0), !outcome),
        }
    }

    fn narrow(&mut self, variable: &Expr<'a>, constant: Value<'a>, equal: bool) {
        let Expr::Name(name, None) = variable else {
            return;
        };
        let local = self.local(name.text);
        let Some(id) = local.filter(|&id| self.memory.is_local(id) && !self.memory.is_array(id))
        else {
            return;
        };
        let narrowed = |value| match value {
            Value::Unknown | Value::NonZero if equal => Some(constant),
            Value::Unknown if constant == Value::Int(0) => Some(Value::NonZero),
            _ => (decide("==", value, constant) != Some(!equal)).then_some(value),
        };
        let values = self.memory.load(id).iter().filter_map(narrowed).collect();
        self.memory.set(id, values);
    }

    /// The value of `expression`, as a truth value if `to_bool`.
    pub(super) fn convert(&mut self, expression: &Expr<'a>, to_bool: bool) -> Values<'a> {
        if to_bool {
            self.condition(expression).values()
        } else {
            self.evaluate(expression)
        }
    }
}

fn decide(operator: &str, left: Value, right: Value) -> Option<bool> {
    if let Some((left, right)) = left.number().zip(right.number()) {
        return compare(operator, left, right);
    }
    let equal = match (left, right) {
        (Value::Name(left), Value::Name(right)) => left == right,
        _ if left.truth()? != right.truth()? => false,
        _ => return None,
    };
    matches!(operator, "==" | "!=").then_some(equal == (operator == "=="))
}
