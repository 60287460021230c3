//! Keeps once what many units have in common.
//!
//! Each unit of a driver ends with nearly the same tens of thousands of macros. In a pool, a unit
//! takes one bit for each, where a table of its own would take twenty bytes.

use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHashSet;

use super::{Binding, Liveness, Preprocessed};

#[derive(Default)]
pub struct Pool {
    bindings: Bindings,
    outcomes: FxHashSet<Liveness>,
}

/// Each meaning that any unit gave a name, with its number.
#[derive(Debug, Default)]
struct Bindings(HashTable<(Binding, usize)>);

/// A unit whose macros are in a pool that is still being filled.
pub struct Pooled {
    result: Preprocessed,
    members: Vec<u64>,
}

/// One unit's share of a pool.
#[derive(Debug, Clone)]
pub(super) struct Share {
    bindings: Arc<Bindings>,
    members: Vec<u64>,
}

impl Pool {
    pub fn add(&mut self, mut result: Preprocessed) -> Pooled {
        let mut members = Vec::new();
        for binding in result.macros.take_bindings() {
            let number = self.bindings.number_of(binding);
            members.resize(members.len().max(number / 64 + 1), 0);
            members[number / 64] |= 1 << (number % 64);
        }
        for reached in result.reached.values_mut() {
            match self.outcomes.get(&reached.liveness) {
                Some(known) => reached.liveness = known.clone(),
                None => drop(self.outcomes.insert(reached.liveness.clone())),
            }
        }
        Pooled { result, members }
    }

    /// Gives the function that makes each of this pool's units whole again.
    pub fn close(self) -> impl Fn(Pooled) -> Preprocessed {
        let bindings = Arc::new(self.bindings);
        move |Pooled {
                  mut result,
                  members,
              }| {
            let bindings = Arc::clone(&bindings);
            result.macros.share = Some(Share { bindings, members });
            result
        }
    }
}

impl Bindings {
    fn number_of(&mut self, binding: Binding) -> usize {
        let next = self.0.len();
        let is_same = |(known, _): &(Binding, usize)| *known == binding;
        let entry = self.0.entry(binding.hash, is_same, |(known, _)| known.hash);
        entry.or_insert((binding, next)).get().1
    }
}

impl Share {
    pub fn get(&self, hash: u64, name: &str) -> Option<&Binding> {
        let is_member = |number: usize| {
            (self.members.get(number / 64)).is_some_and(|bits| bits >> (number % 64) & 1 == 1)
        };
        let is_wanted = |(it, number): &(Binding, usize)| {
            it.hash == hash && is_member(*number) && it.name() == name
        };
        self.bindings.0.find(hash, is_wanted).map(|(it, _)| it)
    }
}
