//! Finds a pattern in one item of one file.
//!
//! A pattern is a sequence of tokens, and is laid over the leaves of the item's syntax tree. The
//! tree decides what each metavariable may cover and where a whole pattern may begin and end. So
//! a mark can stand on any token, and the pattern's own grouping is always that of the code.

mod adopt;
mod code;
mod dots;
mod groups;
mod outline;
mod search;
mod shapes;
mod typing;
mod variables;

pub use code::Code;
pub use outline::Outline;
pub use search::Search;

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use crate::language::Tag;

/// The most steps that a query may take on one changed file.
pub const MAX_STEPS: u64 = 30_000_000;

/// Matching one file took more than [`MAX_STEPS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfSteps;

/// The steps that are left for one changed file.
pub struct Budget(Cell<u64>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(MAX_STEPS))
    }
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Result<(), OutOfSteps> {
        let left = self.0.get().checked_sub(steps as u64).ok_or(OutOfSteps)?;
        self.0.set(left);
        Ok(())
    }
}

/// What a metavariable stands for.
#[derive(Debug, Clone)]
pub struct Value {
    /// Its tokens with a space between each two, so that layout does not count.
    pub key: Rc<str>,
    /// As written, on one line.
    pub text: Rc<str>,
}

impl Value {
    pub fn plain(text: String) -> Self {
        let text: Rc<str> = text.into();
        Self {
            key: text.clone(),
            text,
        }
    }
}

/// The values of metavariables, in the order of their numbers.
#[derive(Debug, Clone, Default)]
pub struct Bindings(pub Vec<(usize, Value)>);

impl Bindings {
    pub fn get(&self, id: usize) -> Option<&Value> {
        self.0
            .iter()
            .find(|(bound, _)| *bound == id)
            .map(|(_, value)| value)
    }

    /// Whether the two give the same values to the metavariables that both bind and that count.
    pub fn agrees(&self, other: &Self, counts: impl Fn(usize) -> bool) -> bool {
        let mut shared = self.0.iter().filter(|(id, _)| counts(*id));
        shared.all(|(id, value)| other.get(*id).is_none_or(|theirs| theirs.key == value.key))
    }

    /// These, and those of `other` that they lack.
    pub fn with(&self, other: &Self) -> Self {
        let extra = other.0.iter().filter(|(id, _)| self.get(*id).is_none());
        let mut all: Vec<_> = self.0.iter().chain(extra).cloned().collect();
        all.sort_by_key(|(id, _)| *id);
        Self(all)
    }

    pub fn keys(&self) -> Vec<(usize, Rc<str>)> {
        self.0
            .iter()
            .map(|(id, value)| (*id, value.key.clone()))
            .collect()
    }
}

/// The code that one token or metavariable of a pattern matched.
#[derive(Debug, Clone)]
pub struct Piece {
    pub bytes: Range<usize>,
    pub tag: Tag,
    pub variable: Option<usize>,
}

/// One way in which a pattern matches.
#[derive(Debug, Clone)]
pub struct Match {
    pub bytes: Range<usize>,
    pub pieces: Vec<Piece>,
    pub bindings: Bindings,
    /// False if a type that the pattern asks for could not be worked out.
    pub types_known: bool,
}

impl Match {
    pub fn marked(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.tag.run.is_some())
    }

    pub fn context(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.tag.run.is_none())
    }
}
