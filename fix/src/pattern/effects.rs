//! What a piece of code reads and writes, to tell whether it can trade places with another.
//!
//! ```c
//! p->a = n;        // writes p->a, reads p and n
//! n = count(&p->b); // writes n, and may write p->b
//! ```
//!
//! The first cannot move below the second, which changes `n`.

use prequel_syntax::words::is_upper_case;

use super::term::{Shape, Term};

/// Stands in a path for following a pointer.
const THROUGH: &str = "*";

/// A variable and the steps from it. `p->a.b` is `p`, [`THROUGH`], `a`, `b`.
type Path = Vec<String>;

#[derive(Default)]
pub struct Effects {
    reads: Vec<Path>,
    writes: Vec<Path>,
    /// The functions that it calls, other than those that only compute.
    pub calls: Vec<String>,
}

/// Tells whether a function, given by its name, only computes.
pub type IsPure<'p> = &'p dyn Fn(&str) -> bool;

impl Effects {
    pub fn of_value(term: &Term, is_pure: IsPure) -> Self {
        let mut effects = Self::default();
        effects.evaluate(term, is_pure);
        effects
    }

    /// A call whose result is not used is there for what it changes, even if it is a macro.
    pub fn of_statement(term: &Term, is_pure: IsPure) -> Self {
        let is_inner_and_pure = |name: &str| term.callee() != Some(name) && is_pure(name);
        let mut effects = Self::of_value(term, &is_inner_and_pure);
        if term
            .callee()
            .is_some_and(|name| is_upper_case(name.as_bytes()))
        {
            effects.writes.extend(term.kids.get(1).and_then(place));
        }
        effects
    }

    /// What a tested pointer points to may exist only after the test, so that counts as written.
    pub fn of_condition(term: &Term, is_pure: IsPure) -> Self {
        let mut effects = Self::of_value(term, is_pure);
        let tested = match (term.operator(), &term.kids[..]) {
            (Some("!"), [_, only]) => only,
            (Some("==" | "!="), [left, _, _]) => left,
            (None, [_, only]) if term.shape == Shape::Call => only,
            _ => term,
        };
        effects.writes.extend(pointee(tested));
        effects
    }

    /// Counts the variables of other code as read, so that they must keep their values.
    pub fn also_reading(mut self, term: &Term) -> Self {
        let words = term.all().into_iter().filter(|it| it.shape == Shape::Word);
        self.reads.extend(words.filter_map(place));
        self
    }

    /// The variables from which it reaches all that it touches.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        (self.reads.iter().chain(&self.writes)).map(|path| path[0].as_str())
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        let disturbs = |writer: &Self, user: &Self| {
            let mut used = user.reads.iter().chain(&user.writes);
            used.any(|used| writer.writes.iter().any(|written| overlaps(written, used)))
        };
        disturbs(self, other)
            || disturbs(other, self)
            || !self.calls.is_empty() && !other.calls.is_empty()
    }

    fn evaluate(&mut self, term: &Term, is_pure: IsPure) {
        let is_step = |kid: &Term| matches!(&*kid.key, "++" | "--");
        match &term.kids[..] {
            [target, _, value] if term.is_assignment() => {
                self.writes.extend(place(target));
                self.locate(target, is_pure);
                self.evaluate(value, is_pure);
            }
            [step, target] | [target, step] if is_step(step) => {
                self.writes.extend(place(target));
                self.locate(target, is_pure);
            }
            [_, object] if term.is_address() => self.locate(object, is_pure),
            [function, arguments @ ..] if term.shape == Shape::Call => {
                let reached = arguments.iter().filter_map(pointee);
                if is_pure(&function.key) {
                    self.reads.extend(reached);
                } else {
                    self.writes.extend(reached);
                    self.calls.push(function.key.clone());
                }
                arguments.iter().for_each(|it| self.evaluate(it, is_pure));
            }
            _ => {
                self.reads.extend(place(term));
                self.locate(term, is_pure);
            }
        }
    }

    /// What it takes to find where an object is.
    fn locate(&mut self, term: &Term, is_pure: IsPure) {
        term.kids.iter().for_each(|kid| self.evaluate(kid, is_pure));
    }
}

fn place(term: &Term) -> Option<Path> {
    match (term.shape, &term.kids[..]) {
        (Shape::Word, _) if !term.is_literal() => Some(vec![term.key.clone()]),
        (Shape::Member, [pointer, name]) => {
            let unknown = || vec![String::new(), THROUGH.to_owned()];
            Some(
                [
                    pointee(pointer).unwrap_or_else(unknown),
                    vec![name.key.clone()],
                ]
                .concat(),
            )
        }
        (Shape::Prefix, [operator, pointer]) if operator.key == "*" => pointee(pointer),
        (Shape::Other, [array, open, ..]) if open.key == "[" => pointee(array),
        _ => None,
    }
}

fn pointee(pointer: &Term) -> Option<Path> {
    match &pointer.kids[..] {
        [_, object] if pointer.is_address() => place(object),
        [open, _, _, cast] if open.key == "(" => pointee(cast),
        [base, sign, _] if matches!(&*sign.key, "+" | "-") => pointee(base),
        [] if is_upper_case(pointer.key.as_bytes()) => None,
        _ => Some([place(pointer)?, vec![THROUGH.to_owned()]].concat()),
    }
}

fn overlaps(written: &[String], used: &[String]) -> bool {
    let agree = |left: &[String], right: &[String]| left.iter().zip(right).all(|(l, r)| l == r);
    let is_through = |step: &String| step == THROUGH;
    // Writing through a pointer leaves the pointer as it was.
    let is_same_object = agree(written, used) && !written.iter().skip(used.len()).any(is_through);
    // Two pointers may point to one object, so the same member of each may be the same memory.
    let last_steps =
        |path: &[String]| Some(path[path.iter().rposition(is_through)? + 1..].to_vec());
    let may_be_alias = last_steps(written)
        .zip(last_steps(used))
        .is_some_and(|(left, right)| left.is_empty() == right.is_empty() && agree(&left, &right));
    is_same_object || may_be_alias
}
