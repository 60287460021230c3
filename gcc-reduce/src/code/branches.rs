//! Which code the compiler saw, as far as the conditionals around it tell.
//!
//! gcc reports an unknown function once for each file, so the other uses must be found here. Those
//! that a version test keeps for other kernels need no change.

use std::ops::Range;

use prequel_syntax::condition::{evaluate, version_macros};
use prequel_syntax::{Version, conditionals};

use super::{Call, CodeFile, DriverWord};

/// A condition with one of these words would be answered differently by another kernel.
const COMPATIBILITY_WORDS: [&str; 3] = ["VERSION", "HAVE_", "RELEASE"];

struct Alternative {
    bytes: Range<usize>,
    /// All of its `#if` group, which its siblings share.
    group: Range<usize>,
    /// Whether it is compiled, if the kernel's version tells.
    taken: Option<bool>,
    for_compatibility: bool,
}

/// The uses of `name` in the file, other than as a member. `reported` are uses that the compiler saw.
pub fn compiled_uses<'a>(
    file: &'a CodeFile,
    name: &str,
    reported: &[usize],
    kernel: Option<Version>,
) -> Vec<DriverWord<'a>> {
    let is_use =
        |site: &DriverWord<'_>| site.is(name) && !site.is_member() && !site.follows(&["#define"]);
    let mut uses: Vec<DriverWord<'a>> = file.sites().filter(is_use).collect();
    if uses.iter().all(|site| reported.contains(&site.offset())) {
        return uses;
    }
    let has_reported = |bytes: &Range<usize>| reported.iter().any(|offset| bytes.contains(offset));
    let mut skipped = alternatives(file, kernel);
    skipped.retain(|branch| {
        let is_doubtful = has_reported(&branch.group) || branch.for_compatibility;
        !has_reported(&branch.bytes) && !branch.taken.unwrap_or(!is_doubtful)
    });
    uses.retain(|site| {
        skipped
            .iter()
            .all(|branch| !branch.bytes.contains(&site.offset()))
    });
    uses
}

/// How many arguments the compiler saw. `None` if the call is cut off, or a condition inside it
/// cannot be decided.
pub fn compiled_argument_count(call: Call<'_>, kernel: Option<Version>) -> Option<u32> {
    let (file, arguments) = (call.callee.file, call.arguments());
    let bytes = call.callee.offset()..call.close()?.offset();
    if !file.text[bytes.clone()].contains(&b'#') {
        return Some(arguments.len() as u32);
    }
    let mut inside = alternatives(file, kernel);
    inside
        .retain(|branch| bytes.contains(&branch.bytes.start) || bytes.contains(&branch.bytes.end));
    if inside.iter().any(|branch| branch.taken.is_none()) {
        return None;
    }
    let is_compiled = |comma: &DriverWord<'_>| {
        let skips = |branch: &Alternative| {
            branch.taken == Some(false) && branch.bytes.contains(&comma.offset())
        };
        !inside.iter().any(skips)
    };
    let commas = arguments
        .iter()
        .filter_map(|argument| argument.first.previous())
        .skip(1);
    Some(commas.filter(is_compiled).count() as u32 + u32::from(!arguments.is_empty()))
}

fn alternatives(file: &CodeFile, kernel: Option<Version>) -> Vec<Alternative> {
    let macros = kernel.map(version_macros).unwrap_or_default();
    let mut found = Vec::new();
    for conditional in conditionals::of(&file.text) {
        let (mut is_open, mut for_compatibility) = (Some(true), false);
        for branch in &conditional.branches {
            let condition = branch.condition.as_deref();
            let holds = condition.map_or(Some(true), |condition| evaluate(condition, &macros));
            for_compatibility |= COMPATIBILITY_WORDS
                .iter()
                .any(|word| condition.is_some_and(|condition| condition.contains(word)));
            found.push(Alternative {
                bytes: branch.body.clone(),
                group: conditional.range(),
                taken: both(is_open, holds),
                for_compatibility,
            });
            is_open = both(is_open, holds.map(|holds| !holds));
        }
    }
    found
}

/// "And", where `None` is unknown.
fn both(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => left.and(right),
    }
}
