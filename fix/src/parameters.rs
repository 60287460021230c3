//! Works out from two signatures which parameter became which.

use crate::code::{Parameter, Signature};
use crate::evidence::without_const;
use crate::sequence;

/// For each new parameter, the old one that it is. Two layouts where it could be either.
pub fn layouts(old: &Signature, new: &Signature) -> Vec<Vec<Option<usize>>> {
    let (old, new) = (&old.parameters, &new.parameters);
    let alignments = sequence::alignments(old.len(), new.len(), |l, r| likeness(&old[l], &new[r]));
    let layout = |pairs: Vec<(usize, usize)>| {
        let mut layout = vec![None; new.len()];
        let mut gap = (0, 0);
        for (l, r) in pairs.into_iter().chain([(old.len(), new.len())]) {
            // As many parameters on both sides of a gap have changed their types.
            let first = if l - gap.0 == r - gap.1 { gap } else { (l, r) };
            for (from, to) in (first.0..=l).zip(layout.iter_mut().skip(first.1)) {
                *to = Some(from);
            }
            gap = (l + 1, r + 1);
        }
        layout
    };
    let mut layouts: Vec<_> = alignments.into_iter().map(layout).collect();
    layouts.dedup();
    layouts
}

fn likeness(old: &Parameter, new: &Parameter) -> u32 {
    let same_name = old.name.is_some() && old.name == new.name;
    let same_type = without_const(&old.ty) == without_const(&new.ty);
    3 * u32::from(same_type) + 2 * u32::from(same_name)
}
