//! Says in a line why a commit is shown.

use prequel_reduce::Kind;

use super::consensus::{Approach, Consensus};
use super::{Example, Search, score};

pub const DECLARATION_ONLY: &str = "Changes the API; no other user's change was found in it.";

pub fn for_example(
    search: &Search,
    consensus: &Consensus,
    example: &Example,
    read: usize,
    is_closest: bool,
) -> String {
    let approach = consensus.approach(example);
    let deed = match (&approach, search.context.is_backport(), search.issue.kind) {
        (_, false, Kind::MissingInclude) => "adds the include".to_owned(),
        (Approach::Uses(term), false, _) => format!("switches to {}", term.name),
        (Approach::Uses(term), true, _) => format!("shows the older form, with {}", term.name),
        (Approach::Deletes, false, _) => "deletes the use".to_owned(),
        (Approach::Deletes, true, _) => "adds a use, which a backport takes out".to_owned(),
        (Approach::Adapts, false, _) => "adapts a user".to_owned(),
        (Approach::Adapts, true, _) => "shows a user's older form".to_owned(),
    };
    let mut line = match search.is_api_commit(&example.commit) {
        true => format!("Changes the API and {deed}"),
        false => deed[..1].to_uppercase() + &deed[1..],
    };
    if read > 1 {
        line += &format!(" ({} of {read} examples read)", consensus.count(&approach));
    }
    let remarks = [
        (is_closest, "closest to your code"),
        (
            !example.sites[0].types_known,
            "the struct's type is unconfirmed",
        ),
        (
            score::is_undone(search, example),
            "part of a change that was reverted",
        ),
        (
            score::is_misleading_fix(search, example),
            "a bug fix, so reverse it with care",
        ),
    ];
    for (_, remark) in remarks.iter().filter(|(applies, _)| *applies) {
        line += &format!("; {remark}");
    }
    line + "."
}
