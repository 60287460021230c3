//! A whole search, from a query and its options to ranked commits.

use std::sync::atomic::Ordering::Relaxed;

use prequel_indexer::{self as indexer, Index, Monitor, Repo};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::account::{Account, Step};
use super::examine::{Counts, Examiner};
use super::filter::Filter;
use super::ranking::Ranking;
use super::results::{Explanation, Results};
use super::{EngineChoice, Matcher, Options, indexed, unindexed};
use crate::coccinelle::{Engine, Reach};
use crate::{Query, Result};

/// Matching recurses as deep as a pattern is long.
const STACK_BYTES: usize = 32 << 20;

/// The commits are the same with and without `index`, which is brought up to date first.
pub fn run(
    query: &Query,
    repo: &Repo,
    index: Option<&Index>,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Results> {
    let filter = Filter::new(options, repo)?;
    let mut warnings = Vec::new();
    let coccinelle = coccinelle_for(query, options.engine, monitor, &mut warnings)?;
    let mut matcher = Matcher::new(query, repo);
    matcher.macros = &options.macros;
    matcher.engine = coccinelle.as_ref();
    let engine = match coccinelle {
        Some(_) => EngineChoice::Coccinelle,
        None => EngineChoice::Native,
    };
    let examiner = Examiner {
        matcher,
        repo,
        index,
        filter: &filter,
        rank: options.rank,
        monitor,
        counts: Counts::default(),
    };
    let threads = ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build()
        .map_err(indexer::Error::from)?;
    let mut results = threads.install(|| search(query, &examiner, options.limit, engine))?;
    warnings.extend(filter.idle_pathspecs().map(|pathspec| {
        format!(
            "`{pathspec}` matches no .c or .h file that changed in the range; paths start at the repository's root"
        )
    }));
    results.warnings.extend(warnings);
    results
        .warnings
        .extend(coccinelle.iter().flat_map(Engine::warnings));
    Ok(results)
}

/// Coccinelle, if it was asked for, or if the query needs it and it is installed.
fn coccinelle_for<'m>(
    query: &Query,
    choice: Option<EngineChoice>,
    monitor: &'m dyn Monitor,
    warnings: &mut Vec<String>,
) -> Result<Option<Engine<'m>>> {
    Ok(match choice {
        Some(EngineChoice::Coccinelle) => Some(Engine::new(Reach::AllPatterns, monitor)?),
        None if query.needs_control_flow() => Engine::new(Reach::ControlFlow, monitor)
            .inspect_err(|error| {
                warnings.push(format!(
                    "`...` follows the order of the source, not control flow: {error}"
                ))
            })
            .ok(),
        _ => None,
    })
}

fn search(
    query: &Query,
    examiner: &Examiner,
    limit: usize,
    engine: EngineChoice,
) -> Result<Results> {
    let (mut ranking, mut account) = (Ranking::new(limit), Account::default());
    match examiner.index {
        Some(index) => indexed::search(query, index, examiner, &mut ranking, &mut account)?,
        None => unindexed::search(examiner, &mut ranking, &mut account)?,
    }
    let commits = ranking.hits.into_par_iter().map(|hit| examiner.finish(hit));
    let commits = commits.collect::<Result<Vec<_>>>()?;
    note_counts(examiner, &mut account);
    Ok(Results {
        more: ranking.more || examiner.counts.passed_over.load(Relaxed) > 0,
        why_empty: account.why_empty().filter(|_| commits.is_empty()),
        commits,
        explanation: Explanation {
            engine,
            rules: query.summary(),
            stages: account.stages(),
            plan: account.plan,
        },
        warnings: account.warnings,
    })
}

fn note_counts(examiner: &Examiner, account: &mut Account) {
    let counts = &examiner.counts;
    let (matched, ruled_out) = (
        counts.matched.load(Relaxed),
        examiner.matcher.ruled_out.load(Relaxed),
    );
    account.note(Step::Read, counts.read.load(Relaxed));
    account.note(Step::Pattern, matched + ruled_out);
    if ruled_out > 0 {
        account.note(Step::Conditions, matched);
    }
    if let missing @ 1.. = counts.missing.load(Relaxed) {
        account.warnings.push(format!(
            "this clone is partial, so {missing} change(s) were not searched; `git fetch --refetch --no-filter` brings them"
        ));
    }
    account.warnings.dedup();
}
