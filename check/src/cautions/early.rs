//! Names that the new kernel still has, but is getting rid of.

use prequel_kernel::{Evidence, Found, Kernel};
use prequel_syntax::words::{self, Word};
use rayon::prelude::*;

use super::{Caution, CautionKind, Use, calls};
use crate::forecast::Pair;

/// What a comment says of a name that should no longer be used, in lower case.
const DISCOURAGING: [&str; 6] = [
    "is deprecated",
    "deprecated.",
    "deprecated,",
    "deprecated:",
    "do not use in new",
    "don't use in new",
];
/// Fewer users than this may all leave by chance.
const FEWEST_USERS: usize = 10;

pub fn early_warnings(pair: &Pair<'_>) -> Vec<Caution> {
    let calls = calls(pair);
    calls
        .par_iter()
        .filter_map(|(name, uses)| warning(pair, name, uses))
        .collect()
}

fn warning(pair: &Pair<'_>, name: &str, uses: &[Use<'_>]) -> Option<Caution> {
    let kernel = pair.new.kernel;
    let declared = kernel.declared(name);
    let comment = discouragement(kernel, declared.first()?);
    let (kind, summary) = if comment.is_some() {
        (
            CautionKind::Deprecated,
            format!("The kernel marks {name} as deprecated."),
        )
    } else {
        let has_users = [pair.old_kernel, kernel]
            .iter()
            .all(|it| it.evidence() == Evidence::Sources);
        let [before, now] =
            has_users.then(|| [pair.old_kernel, kernel].map(|it| it.users(&[name]).len()))?;
        (before >= FEWEST_USERS && now * 2 <= before).then_some(())?;
        let summary =
            format!("The kernel's own users of {name} went from {before} files to {now}.");
        (CautionKind::Declining, summary)
    };
    let named = || named_in(kernel, name, comment.as_deref()?);
    let replacement = named().or_else(|| wrapped_by(kernel, name));
    let has_it =
        |kernel: &&Kernel<'_>| replacement.iter().any(|it| !kernel.declared(it).is_empty());
    let holders = [pair.old_kernel, kernel].into_iter().filter(has_it);
    Some(Caution {
        since: holders
            .min_by_key(|it| it.version())
            .map(|it| it.name().to_owned()),
        replacement,
        ..Caution::new(pair, kind, name, uses, summary)
    })
}

/// The comment of a declaration that is deprecated, by that comment or by an attribute.
fn discouragement(kernel: &Kernel<'_>, found: &Found) -> Option<String> {
    let comment = kernel.comment_before(found).unwrap_or_default();
    // A line about one parameter says nothing of the function.
    let lines = comment
        .lines()
        .map(|line| line.trim_start_matches([' ', '\t', '*']));
    let prose = lines
        .filter(|line| !line.starts_with('@'))
        .collect::<Vec<_>>()
        .join(" ");
    let lower = prose.to_lowercase();
    let is_marked = found.declaration.text.contains("__deprecated")
        || DISCOURAGING.iter().any(|it| lower.contains(it));
    is_marked.then_some(prose)
}

/// The name after "use" or "in favour of".
fn named_in(kernel: &Kernel<'_>, name: &str, comment: &str) -> Option<String> {
    let words: Vec<&str> = comment
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty())
        .collect();
    words.windows(2).find_map(|pair| {
        let is_advice = ["use", "of", "prefer"].contains(&&*pair[0].to_lowercase());
        let is_name = pair[1].contains('_') && pair[1] != name;
        (is_advice && is_name && !kernel.declared(pair[1]).is_empty()).then(|| pair[1].to_owned())
    })
}

/// The one function that a wrapper calls, unless that is internal.
fn wrapped_by(kernel: &Kernel<'_>, name: &str) -> Option<String> {
    let definition = kernel.definitions(name).into_iter().next()?;
    let words = words::read(definition.text.as_bytes(), 0..definition.text.len());
    let after_name = words
        .iter()
        .skip_while(|word| !word.is(name))
        .skip(1)
        .copied()
        .collect::<Vec<_>>();
    let is_call = |pair: &&[Word<'_>]| pair[0].is_name() && pair[1].is("(");
    let called: Vec<String> = after_name
        .windows(2)
        .filter(is_call)
        .map(|pair| pair[0].string())
        .collect();
    <[String; 1]>::try_from(called)
        .ok()
        .map(|[only]| only)
        .filter(|it| !it.starts_with('_'))
}
