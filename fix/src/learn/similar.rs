//! How alike two names are, and which example is most like a driver.

use prequel_syntax::lexer;
use rustc_hash::FxHashSet;

use super::Example;
use crate::draft::unified;
use crate::migration::Brief;

/// A longer diff is of a driver that was rewritten, and would hide the conversion.
const LONGEST_BRIEF: usize = 600;

/// From 0 to 1, by the pairs of letters that they share.
pub fn likeness(left: &str, right: &str) -> f64 {
    strsim::sorensen_dice(&left.to_lowercase(), &right.to_lowercase())
}

/// The whole change to the example that shares most names with the driver's code.
pub fn brief(examples: &[Example], driver: &[u8]) -> Option<Brief> {
    let own: FxHashSet<&[u8]> = lexer::identifiers(driver).collect();
    let share = |example: &Example| {
        let other: FxHashSet<&[u8]> = lexer::identifiers(&example.before).collect();
        1000 * own.intersection(&other).count() / (own.len() + other.len()).max(1)
    };
    let mut ranked: Vec<&Example> = examples
        .iter()
        .filter(|example| !example.after.is_empty())
        .collect();
    ranked.sort_by_cached_key(|example| std::cmp::Reverse(share(example)));
    let briefs = ranked.into_iter().map(|example| Brief {
        path: example.path.clone(),
        diff: prequel_indexer::text::decode(&unified(
            &example.path,
            Some(&example.before),
            &example.after,
        ))
        .into(),
    });
    let first = briefs.clone().next();
    briefs
        .take(8)
        .find(|brief| brief.diff.lines().count() <= LONGEST_BRIEF)
        .or(first)
}
