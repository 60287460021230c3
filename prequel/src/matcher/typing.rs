//! Compares the types of expressions with those that their metavariables ask for.

use prequel_syntax::types::{self, Type};
use prequel_syntax::{Node, lexer};

use super::search::{Flow, Search};
use super::{Bindings, Value};
use crate::language::{BaseType, TypePattern};

#[derive(Clone, Copy)]
pub(super) enum TypeCheck<'a> {
    /// The node, if the tree has one, must have one of these types.
    Expression(Option<u32>, &'a [TypePattern]),
    /// The braces must initialise the struct with this tag.
    Initializes(u32, &'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Differs,
    Unknown,
    Agrees,
}

impl<'a> Search<'a> {
    pub(super) fn checking(
        &mut self,
        check: TypeCheck<'a>,
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.checks.push(check);
        let flow = then(self);
        self.checks.pop();
        flow
    }

    /// `None` if a type is known to differ, and otherwise whether all are known to agree.
    pub(super) fn check_types(
        &self,
        checks: &[TypeCheck],
        bindings: &mut Bindings,
    ) -> Option<bool> {
        checks
            .iter()
            .try_fold(true, |known, check| match self.verdict(check, bindings) {
                Verdict::Differs => None,
                verdict => Some(known && verdict == Verdict::Agrees),
            })
    }

    fn node(&self, id: u32) -> Option<Node<'a>> {
        self.code.tree.as_ref().map(|tree| tree.node(id))
    }

    fn verdict(&self, check: &TypeCheck, bindings: &mut Bindings) -> Verdict {
        let verdict = match *check {
            TypeCheck::Initializes(braces, wanted) => {
                let tag = self
                    .node(braces)
                    .and_then(|node| types::initialized_struct(node, self.definitions));
                tag.map(|tag| {
                    if tag == wanted {
                        Verdict::Agrees
                    } else {
                        Verdict::Differs
                    }
                })
            }
            TypeCheck::Expression(expression, wanted) => {
                let node = expression.and_then(|id| self.node(id));
                let actual = node.and_then(|node| types::type_of(node, self.definitions));
                actual.and_then(|actual| {
                    wanted
                        .iter()
                        .map(|pattern| self.compare(pattern, &actual, bindings))
                        .max()
                })
            }
        };
        verdict.unwrap_or(Verdict::Unknown)
    }

    fn compare(&self, pattern: &TypePattern, actual: &Type, bindings: &mut Bindings) -> Verdict {
        let mut base = actual.clone();
        for _ in 0..pattern.indirections {
            if base.target().is_none() {
                base = types::resolve(base, self.definitions);
            }
            match base.target() {
                Some(target) => base = target.clone(),
                None => return mismatch(&base),
            }
        }
        let wanted = match &pattern.base {
            BaseType::Any => return Verdict::Agrees,
            BaseType::Exactly(wanted) => Some(wanted.clone()),
            BaseType::Variable(id) => match bindings.get(*id) {
                Some(value) => Type::parse(&value.key),
                None => {
                    *bindings = bindings.with(&Bindings(vec![(*id, type_value(&base))]));
                    return Verdict::Agrees;
                }
            },
        };
        wanted.map_or(Verdict::Unknown, |wanted| self.compare_bases(wanted, base))
    }

    /// A typedef in the code stands for its target, but one in the query only for itself.
    fn compare_bases(&self, wanted: Type, actual: Type) -> Verdict {
        if actual.unqualified() == wanted.unqualified() {
            return Verdict::Agrees;
        }
        match types::resolve(actual, self.definitions) {
            actual if actual.unqualified() == wanted.unqualified() => Verdict::Agrees,
            _ if matches!(wanted, Type::Typedef(_)) => Verdict::Differs,
            actual => mismatch(&actual),
        }
    }
}

/// A name that could not be expanded may yet be the wanted type.
fn mismatch(actual: &Type) -> Verdict {
    match actual.unqualified() {
        Type::Typedef(_) | Type::Computed(_) => Verdict::Unknown,
        _ => Verdict::Differs,
    }
}

fn type_value(ty: &Type) -> Value {
    let text = ty.to_string();
    let words: Vec<_> = lexer::tokens(text.as_bytes())
        .map(|token| &text[token.range])
        .collect();
    Value {
        key: words.join(" ").into(),
        text: text.as_str().into(),
    }
}
