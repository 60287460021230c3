//! Undoes what one arm of a branch did to local variables, and merges the arms afterwards.

use rustc_hash::FxHashMap;

use super::{Context, Memory, ObjectId};
use crate::flow::Values;

/// What one arm of a branch did to local variables.
#[derive(Default)]
pub struct Arm<'a> {
    changes: Vec<(ObjectId, Values<'a>)>,
    /// Whether control goes on after the branch.
    continues: bool,
}

impl Arm<'_> {
    pub fn skipped() -> Self {
        Self {
            changes: Vec::new(),
            continues: true,
        }
    }
}

impl<'a> Memory<'a> {
    pub fn mark(&self) -> usize {
        self.history.len()
    }

    /// Undoes what was done since `mark`. An arm that returns from `left` takes those locals along.
    pub fn rewind(&mut self, mark: usize, left: Option<Context>) -> Arm<'a> {
        if self.history.len() == mark {
            return Arm {
                changes: Vec::new(),
                continues: left.is_none(),
            };
        }
        let mut changed: Vec<_> = self.history[mark..].iter().map(|(id, _)| *id).collect();
        changed.sort_unstable();
        changed.dedup();
        changed.retain(|&id| left.is_none() || self.cell(id).owner != left);
        let changes = changed
            .into_iter()
            .map(|id| (id, self.cell(id).values.clone()))
            .collect();
        for (id, old) in self.history.drain(mark..).rev() {
            self.cells[id as usize].values = old;
        }
        Arm {
            changes,
            continues: left.is_none(),
        }
    }

    /// Leaves each local with what any of the arms gave it.
    pub fn merge(&mut self, arms: &[Arm<'a>]) {
        if arms.iter().all(|arm| arm.changes.is_empty()) {
            return;
        }
        let mut merged: FxHashMap<ObjectId, (Values, usize)> = FxHashMap::default();
        for arm in arms {
            for (id, values) in &arm.changes {
                let (all, continuing) = merged.entry(*id).or_default();
                all.unite(values);
                *continuing += usize::from(arm.continues);
            }
        }
        let continuing = arms.iter().filter(|arm| arm.continues).count();
        for (id, (values, changed_in)) in &mut merged {
            if *changed_in < continuing {
                values.unite(&self.own(*id));
            }
        }
        for (id, (values, _)) in merged {
            self.set(id, values.rejoined());
        }
    }

    /// The locals of a function that has returned take no part in its callers' branches.
    pub fn leave(&mut self, mark: usize, left: Context) {
        let cells = &self.cells;
        let is_gone = |(id, _): &mut (ObjectId, _)| cells[*id as usize].owner == Some(left);
        self.history.extract_if(mark.., is_gone).for_each(drop);
    }

    pub fn forget_history(&mut self) {
        self.history.clear();
    }
}
