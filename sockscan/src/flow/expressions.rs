//! Gives the values of expressions.

use super::conditions::is_comparison;
use super::memory::ObjectId;
use super::{Value, Values, Walker};
use crate::tree::{EITHER, Expr};
use crate::vocabulary;

impl<'a> Walker<'_, 'a> {
    /// Evaluates only for the effects, which spares the walk of a helper that has none.
    pub(super) fn discard(&mut self, expression: &Expr<'a>) {
        match expression {
            Expr::Call(callee, arguments) => self.call(callee, arguments, false),
            _ => self.evaluate(expression),
        };
    }

    pub(super) fn evaluate(&mut self, expression: &Expr<'a>) -> Values<'a> {
        match expression {
            Expr::Unknown => Values::unknown(),
            Expr::Int(number) => Value::Int(*number).into(),
            Expr::Text(text, _) => Value::Text(text).into(),

            Expr::Name(..) | Expr::Member { .. } | Expr::Index(_) | Expr::Unary("*", _) => {
                self.read(expression).1
            }
            Expr::Unary("&", inner) => self.address_of(inner),
            Expr::Unary("!", _) | Expr::Binary("&&" | "||", _) => self.convert(expression, true),
            Expr::Binary(operator, _) if is_comparison(operator) => self.convert(expression, true),
            Expr::Unary(operator, inner) => {
                let operand = self.evaluate(inner);
                if *operator == "+" {
                    operand
                } else {
                    Values::unknown()
                }
            }
            Expr::Binary(operator, parts) => {
                let [left, right] = parts.each_ref().map(|it| self.evaluate(it));
                // A stream fills the variable on its right.
                if *operator == ">>"
                    && left.is_uncertain()
                    && !self.is_c()
                    && matches!(parts[1], Expr::Name(..))
                {
                    self.place(&parts[1])
                        .into_iter()
                        .for_each(|it| self.memory.blur(it));
                }
                arithmetic(operator, left, right)
            }
            Expr::Assign(operator, parts) => self.assignment(operator, &parts[0], &parts[1]),
            Expr::Choice(parts) => self.choice(parts),
            Expr::Call(callee, arguments) => self.call(callee, arguments, true),
            Expr::New(class, arguments) => self.create(class, arguments),
            Expr::Lambda(site, function) => self.lambda(*site, function),
            Expr::Construct(arguments) => {
                // A smart pointer stands for what it is given.
                let values: Vec<_> = arguments.iter().map(|it| self.evaluate(it)).collect();
                values.into_iter().next().unwrap_or(Value::Cleared.into())
            }
            Expr::List(items) => {
                let mut all = Values::default();
                items
                    .iter()
                    .for_each(|(_, item)| all.unite(&self.evaluate(item)));
                all.or_unknown()
            }
        }
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Expr<'a>; 3]) -> Values<'a> {
        let verdict = self.condition(condition);
        if let Some(truth) = verdict.truth {
            return self.evaluate(if truth { then } else { otherwise });
        }
        let mut values = Values::default();
        for (outcome, chosen) in [(true, then), (false, otherwise)] {
            self.only_if(verdict.guard(outcome), |walker| {
                walker.assume(condition, outcome);
                values.unite(&walker.evaluate(chosen));
            });
        }
        values
    }

    fn assignment(&mut self, operator: &str, target: &Expr<'a>, source: &Expr<'a>) -> Values<'a> {
        self.note_assignment(target);
        let targets = self.place(target);
        let replace = !is_element(target);
        let values = match operator.strip_suffix('=') {
            Some("") if matches!(targets[..], [id] if self.memory.type_of(id) == "bool") => {
                self.convert(source, true)
            }
            Some("") => return self.assign(&targets, source, replace),
            operator => {
                let operand = self.evaluate(source);
                arithmetic(operator.unwrap_or_default(), self.load(&targets), operand)
            }
        };
        let effects = self.effects;
        self.store(&targets, &values, replace);
        if operator == "+=" {
            // A counter decides nothing.
            self.effects = effects;
        }
        values
    }

    /// Stores a value, a braced list or a whole struct.
    pub(super) fn assign(
        &mut self,
        targets: &[ObjectId],
        source: &Expr<'a>,
        replace: bool,
    ) -> Values<'a> {
        if let (Expr::List(items), &[target]) = (source, targets) {
            self.fill(target, items, replace);
            return Values::unknown();
        }
        let (sources, values) = self.read(source);
        self.copy(&sources, &values, targets, replace);
        values
    }

    pub(super) fn copy(
        &mut self,
        sources: &[ObjectId],
        values: &Values<'a>,
        targets: &[ObjectId],
        replace: bool,
    ) {
        if sources.iter().any(|it| targets.contains(it)) {
            return self.store(targets, values, false);
        }
        self.store(targets, values, replace);
        if let (&[source], &[target]) = (sources, targets) {
            self.memory.copy_members(source, target, replace);
        }
    }

    fn fill(&mut self, target: ObjectId, items: &[(Option<&'a str>, Expr<'a>)], replace: bool) {
        let type_name = self.memory.type_of(target);
        let positional = vocabulary::members(type_name);
        if matches!(items, [] | [(None, Expr::Int(0))]) {
            return self.store(&[target], &Value::Cleared.into(), replace);
        }
        let all_named = !positional.is_empty() || items.iter().all(|(name, _)| name.is_some());
        let rest = if all_named {
            Value::Cleared.into()
        } else {
            Values::default()
        };
        self.store(&[target], &rest, replace);
        for (position, (designator, item)) in items.iter().enumerate() {
            match designator.or(positional.get(position).copied()) {
                Some(name) => {
                    let member = self.memory.member(target, name, type_name);
                    self.assign(&[member], item, replace && !self.memory.is_array(target));
                }
                None if all_named => self.discard(item),
                None => drop(self.assign(&[target], item, false)),
            }
        }
    }
}

fn is_element(target: &Expr) -> bool {
    match target {
        Expr::Index(_) => true,
        Expr::Member { base, .. } => is_element(base),
        _ => false,
    }
}

/// Exact for flags. Otherwise it keeps what the result was derived from, and is uncertain.
fn arithmetic<'a>(operator: &str, left: Values<'a>, right: Values<'a>) -> Values<'a> {
    let both = || left.iter().chain(right.iter());
    let combined = |combine: fn(i64, i64) -> i64| -> Values {
        let pairs = left
            .numbers()
            .flat_map(|a| right.numbers().map(move |b| combine(a, b)));
        pairs.map(Value::Int).collect()
    };
    let exact = both().all(|it| it.number().is_some());
    match operator {
        "," => right,
        "|" if exact => combined(|a, b| a | b),
        "&" if exact => combined(|a, b| a & b),
        "|" | "^" | EITHER => both().chain([Value::Unknown]).collect(),
        "&" | "+" | "-" => both()
            .filter(|it| it.is_handle())
            .chain([Value::Unknown])
            .collect(),
        _ => Values::unknown(),
    }
}
