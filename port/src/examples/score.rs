//! How good an example is for this user.

use std::sync::LazyLock;

use prequel_reduce::Kind;
use regex::Regex;

use super::consensus::Consensus;
use super::{Example, Search};
use crate::driver::Names;
use crate::findings::is_signature_change;

/// The score of the API's own commit when it changes no user that the query can see. Its
/// declaration and message still beat a doubtful example.
pub const DECLARATION_ONLY: f64 = 0.4;

static BUG_FIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(fix(es|ed)?|bug|leak|race|crash|oops|overflow|deadlock|regression)\b")
        .expect("a valid pattern")
});

/// From 0 to 1. The weights add up to 1.
pub fn of_example(search: &Search, consensus: &Consensus, example: &Example) -> f64 {
    let agreement = consensus.agreement(&consensus.approach(example));
    let changed_lines = example.change.lines_removed + example.change.lines_added;
    let tidiness =
        (example.sites.len() * example.edit.lines + 4) as f64 / f64::from(changed_lines + 4);
    let merit = 0.25 * agreement * f64::from(search.is_api_commit(&example.commit))
        + 0.25 * agreement.sqrt()
        + 0.15 * search.nearness(&example.commit)
        + 0.15 * closeness(search, example)
        + 0.12 * f64::from(example.sites[0].focus)
        + 0.08 * tidiness.min(1.0);
    merit * trust(search, example)
}

/// From 0 to 1: how sure it is that the example answers the API change, and was right.
pub fn trust(search: &Search, example: &Example) -> f64 {
    let site = &example.sites[0];
    let (kind, is_api_commit) = (search.issue.kind, search.is_api_commit(&example.commit));
    let names_the_struct = search
        .issue
        .container
        .iter()
        .all(|tag| example.edit.file_names.contains(tag));
    let path = &example.change.path;
    let is_api_header =
        path.starts_with("include/") || search.steps.iter().any(|step| step.path == *path);
    let doubts = [
        (example.before.is_empty() || example.after.is_empty(), 0.3),
        (!site.in_place, 0.75),
        (!site.types_known, 0.6),
        (!site.types_known && !names_the_struct, 0.4),
        (is_api_header, 0.6),
        (example.edit.provides && defined_elsewhere(kind), 0.5),
        (is_undone(search, example), 0.2),
        (is_misleading_fix(search, example), 0.7),
        (
            search.event.is_some() && !is_api_commit && may_be_incidental(kind, example),
            0.6,
        ),
    ];
    doubts
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, factor)| factor)
        .product()
}

/// From 0 to 1: how much the example's code is like the user's.
pub fn closeness(search: &Search, example: &Example) -> f64 {
    let shared = |ours: &Names, theirs: &Names| {
        2.0 * ours.intersection(theirs).count() as f64 / (ours.len() + theirs.len()).max(1) as f64
    };
    let in_item = shared(&search.surroundings.item, &example.edit.item_names);
    let in_file = shared(&search.surroundings.file, &example.edit.file_names);
    (0.6 * in_item + 0.4 * in_file).sqrt()
}

/// It was reverted, or is itself the revert of a commit in the range.
pub fn is_undone(search: &Search, example: &Example) -> bool {
    let commit = &example.commit;
    let mut related = commit.reverted_by.iter().chain(&commit.reverts);
    related.any(|&other| search.context.scope.commits.contains(other))
        && !search.is_api_commit(commit)
}

/// Undoing a bug fix brings the bug back.
pub fn is_misleading_fix(search: &Search, example: &Example) -> bool {
    search.context.is_backport()
        && !search.is_api_commit(&example.commit)
        && BUG_FIX.is_match(&example.commit.subject)
}

/// Authors edit arguments and parameters for their own ends too. A new number of arguments, or a
/// callback's new type, can only be for the API's sake.
fn may_be_incidental(kind: Kind, example: &Example) -> bool {
    is_signature_change(kind)
        && !matches!(kind, Kind::ArgCount | Kind::MacroArgs)
        && !example.drops_the_call()
        && !example.edit.retypes_callback
}

/// For these, a definition of the name in a file is the API's own. A member's name is often a
/// function's too, and a redefinition is fixed by dropping a definition.
fn defined_elsewhere(kind: Kind) -> bool {
    use Kind::{
        CallbackType, FieldType, ReadOnlyMember, Redefinition, UnknownField, UnknownMember,
    };
    !matches!(
        kind,
        CallbackType | FieldType | ReadOnlyMember | Redefinition | UnknownField | UnknownMember
    )
}
