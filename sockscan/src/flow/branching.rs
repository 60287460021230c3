//! The tree of branches that calls are made in, and what decides each branch.

use std::rc::Rc;

use smallvec::SmallVec;

use super::trace::Test;

pub type BranchId = usize;

/// One comparison, as a test of each result that it may be given.
pub type Tests<'a> = Rc<[Test<'a>]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Storage {
    Local,
    Parameter,
    Global,
    Member,
    /// The result of a call.
    Returned,
}

/// Something other than an API result that a condition or an argument depends on.
#[derive(Clone, Copy)]
pub struct Switch<'a> {
    pub name: &'a str,
    pub storage: Storage,
    /// Its truth, where the outcome settles that.
    pub truth: Option<bool>,
}

/// What is known on one side of a condition.
#[derive(Clone, Default)]
pub struct Guard<'a> {
    /// Each with how it came out.
    pub facts: Vec<(Tests<'a>, bool)>,
    pub switches: SmallVec<[Switch<'a>; 1]>,
    pub checks_a_result: bool,
}

/// A branch's place among the arms of an `if` or a `switch`.
#[derive(Clone, Copy)]
pub struct Way {
    /// Named after its first arm.
    pub fork: BranchId,
    pub arm: BranchId,
    /// How many ways lead through the fork.
    pub ways: usize,
    /// Whether the only other way is an early exit.
    pub is_rest: bool,
    /// How many functions were being walked.
    pub depth: usize,
}

pub struct Branch<'a> {
    pub parent: BranchId,
    pub guard: Guard<'a>,
    /// None for a loop's body, a callback, and the code after a label.
    pub way: Option<Way>,
}

impl<'a> Branch<'a> {
    /// The tests that lead to it, and how each came out.
    pub fn facts(&self) -> impl Iterator<Item = (&Test<'a>, bool)> {
        (self.guard.facts.iter()).flat_map(|(tests, outcome)| tests.iter().map(|it| (it, *outcome)))
    }

    /// False for the code after an error check, which every successful run reaches.
    pub fn is_optional(&self) -> bool {
        !(self.guard.checks_a_result && self.way.is_some_and(|it| it.is_rest))
    }
}
