//! How alike two names are, and which example is most like a driver.

use prequel_syntax::lexer;
use rustc_hash::FxHashSet;

use super::lesson::Example;
use crate::draft::unified;
use crate::migration::Brief;

/// A longer diff is of a driver that was rewritten, and would hide the conversion.
const LONGEST_BRIEF: usize = 600;

/// From 0 to 1, by the pairs of letters that they share.
pub fn likeness(left: &str, right: &str) -> f64 {
    strsim::sorensen_dice(&left.to_lowercase(), &right.to_lowercase())
}

/// A function and the one that undoes it have one type and much the same name.
pub fn is_opposite(left: &str, right: &str) -> bool {
    const PAIRS: [[&str; 2]; 15] = [
        ["get", "put"],
        ["get", "set"],
        ["set", "clear"],
        ["alloc", "free"],
        ["add", "del"],
        ["add", "remove"],
        ["create", "destroy"],
        ["init", "exit"],
        ["enable", "disable"],
        ["start", "stop"],
        ["open", "close"],
        ["read", "write"],
        ["attach", "detach"],
        ["suspend", "resume"],
        ["valid", "broken"],
    ];
    let undoes = |own: &str, other: &str| {
        PAIRS.contains(&[own, other])
            || ["un", "de", "dis"]
                .iter()
                .any(|not| own.strip_prefix(not) == Some(other))
    };
    let (left, right) = (left.to_lowercase(), right.to_lowercase());
    let only = |own: &str, other: &str| -> Vec<String> {
        let parts = own
            .split('_')
            .filter(|part| other.split('_').all(|known| known != *part));
        parts.map(str::to_owned).collect()
    };
    let (left, right) = (only(&left, &right), only(&right, &left));
    let is_denial = |word: &String| matches!(word.as_str(), "no" | "non" | "not");
    left.iter().any(is_denial) != right.iter().any(is_denial)
        || (left.iter()).any(|own| {
            right
                .iter()
                .any(|other| undoes(own, other) || undoes(other, own))
        })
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
        diff: String::from_utf8_lossy(&unified(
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
