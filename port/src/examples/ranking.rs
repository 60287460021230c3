//! From scored examples to the commits that are shown: each by its best example, each fix once
//! before any is repeated.

use prequel_indexer::CommitNumber;

use super::consensus::{Approach, Consensus};
use super::{Example, Search, excerpt, reason, score};
use crate::Result;
use crate::links::trailer_links;
use crate::report::{Excerpt, RankedCommit};

/// A fix that has been shown already counts for this much of its score.
const REPEAT_FACTOR: f64 = 0.8;

struct Entry<'a> {
    number: CommitNumber,
    score: f64,
    /// Best first. Empty for the API's commit, if none of its files match.
    examples: Vec<&'a Example>,
    approach: Option<Approach>,
}

/// Scores and sorts `examples`, and gives the best `limit` commits (0 for all).
pub fn rank(
    search: &Search,
    consensus: &Consensus,
    examples: &mut [Example],
    limit: usize,
) -> Result<Vec<RankedCommit>> {
    for example in examples.iter_mut() {
        example.score = score::of_example(search, consensus, example);
    }
    examples.sort_by(|left, right| right.score.total_cmp(&left.score));
    let mut entries = entries(search, consensus, examples);
    if limit > 0 {
        entries.truncate(limit);
    }
    let closeness = |example: &&Example| score::closeness(search, example);
    let best_examples = entries
        .iter()
        .filter_map(|entry| entry.examples.first().copied());
    let closest = best_examples
        .max_by(|left, right| closeness(left).total_cmp(&closeness(right)))
        .filter(|example| examples.len() > 1 && closeness(example) > 0.0);

    let mut groups: Vec<&Option<Approach>> = Vec::new();
    let mut commits = Vec::new();
    for entry in &entries {
        if !groups.contains(&&entry.approach) {
            groups.push(&entry.approach);
        }
        let commit = search.context.commit_ref(entry.number)?;
        let message = search.context.index.repo().commit(commit.id)?.message;
        let example = excerpt_of(search, entry)?;
        let mut files: Vec<_> = entry
            .examples
            .iter()
            .map(|example| example.change.path.clone())
            .collect();
        files.extend(
            search
                .event
                .filter(|_| files.is_empty())
                .map(|event| event.path.clone()),
        );
        commits.push(RankedCommit {
            commit,
            score: (entry.score * 1000.0).round() / 1000.0,
            files,
            reason: entry
                .examples
                .first()
                .map_or(reason::DECLARATION_ONLY.to_owned(), |best| {
                    let is_closest =
                        closest.is_some_and(|closest| closest.change.id == best.change.id);
                    reason::for_example(search, consensus, best, examples.len(), is_closest)
                }),
            group: groups
                .iter()
                .take_while(|group| ***group != entry.approach)
                .count(),
            example,
            links: trailer_links(&message),
        });
    }
    Ok(commits)
}

fn entries<'a>(search: &Search, consensus: &Consensus, examples: &'a [Example]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    let mut shown: Vec<Approach> = Vec::new();
    for example in examples {
        let position = *positions.entry(example.commit.number).or_insert_with(|| {
            let approach = consensus.approach(example);
            let is_repeat = shown.contains(&approach);
            shown.extend((!is_repeat).then(|| approach.clone()));
            entries.push(Entry {
                number: example.commit.number,
                score: example.score * if is_repeat { REPEAT_FACTOR } else { 1.0 },
                examples: Vec::new(),
                approach: Some(approach),
            });
            entries.len() - 1
        });
        entries[position].examples.push(example);
    }
    if let Some(event) = search.event {
        match positions.get(&event.number) {
            Some(&position) => {
                entries[position].score = entries[position].score.max(score::DECLARATION_ONLY)
            }
            None => entries.push(Entry {
                number: event.number,
                score: score::DECLARATION_ONLY,
                examples: Vec::new(),
                approach: None,
            }),
        }
    }
    entries.sort_by(|left, right| right.score.total_cmp(&left.score));
    entries
}

fn excerpt_of(search: &Search, entry: &Entry) -> Result<Option<Excerpt>> {
    let Some(example) = entry.examples.first() else {
        return search
            .event
            .map_or(Ok(None), |event| excerpt::of_event(search.context, event));
    };
    let mut names: Vec<&str> = search.issue.symbol.as_deref().into_iter().collect();
    names.extend(
        example.sites[0]
            .bindings
            .get("Callback")
            .map(String::as_str),
    );
    if let Some(Approach::Uses(term)) = &entry.approach {
        names.push(&term.name);
    }
    Ok(Some(excerpt::of_example(example, &names)))
}
