//! The index against reading everything, on random histories indexed in random pieces.

use std::collections::BTreeSet;

use fastrand::Rng;
use prequel_indexer::{CommitRange, Index, Oid, Posting, Scope, Unwatched, diff};
use prequel_syntax::{DeclarationKind, TokenKind, declarations, lexer};

use crate::history::History;
use crate::random::{self, NAMES, name};

const COMMITS: usize = 50;

/// Runs `check` after each of several ranges is added to one index.
fn for_random_ranges(
    seeds: std::ops::Range<u64>,
    check: impl Fn(&History, &Index, [usize; 2], &Scope),
) {
    for seed in seeds {
        let history = random::history(seed, COMMITS);
        let (index, mut rng) = (history.index("pieces.db"), Rng::with_seed(seed));
        for _ in 0..4 {
            let [from, to] = [
                rng.usize(..COMMITS * 3 / 4),
                rng.usize(COMMITS / 4..COMMITS),
            ];
            let range = CommitRange::between(history.commits[from].id, history.commits[to].id);
            check(
                &history,
                &index,
                [from, to],
                &index.ensure(&range, &Unwatched).unwrap(),
            );
        }
    }
}

#[test]
fn a_scope_and_a_walk_hold_the_commits_that_ancestry_gives() {
    for_random_ranges(0..4, |history, index, [from, to], scope| {
        let expected = &history.ancestors(to) - &history.ancestors(from);
        let scoped: BTreeSet<Oid> = scope
            .commits
            .iter()
            .map(|n| index.commit(n).unwrap().id)
            .collect();
        assert_eq!(scoped, expected);
        let range = CommitRange::between(history.commits[from].id, history.commits[to].id);
        assert_eq!(
            BTreeSet::from_iter(history.repo.walk(&range, &Unwatched).unwrap()),
            expected
        );

        let changes = scope
            .commits
            .iter()
            .flat_map(|n| index.changes_of(n).unwrap());
        assert_eq!(scope.changes, changes.map(|change| change.id).collect());
        assert!(
            index
                .commits_of(&scope.changes)
                .unwrap()
                .is_subset(&scope.commits)
        );
    });
}

#[test]
fn may_hold_keeps_every_change_whose_file_holds_the_token_and_drops_many_others() {
    let (kept, asked) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    for_random_ranges(10..18, |history, index, _, scope| {
        let bounds: Vec<_> = (0..NAMES)
            .map(|n| index.may_hold(&name(n), &scope.changes).unwrap())
            .collect();
        for change in scope.changes.iter().map(|id| index.change(id).unwrap()) {
            for blob in [change.old_blob, change.new_blob] {
                for number in names_in(&history.repo.blob_or_empty(blob).unwrap(), |_| true) {
                    assert!(
                        bounds[number].contains(change.id),
                        "{} in {change:?}",
                        name(number)
                    );
                }
            }
        }
        kept.set(kept.get() + bounds.iter().map(|bound| bound.len()).sum::<u64>());
        asked.set(asked.get() + scope.changes.len() * NAMES as u64);
    });
    assert!(kept.get() < asked.get() / 2);
}

#[test]
fn tokens_on_changed_lines_and_tokens_that_come_or_go_are_posted() {
    for_random_ranges(20..26, |history, index, _, scope| {
        let lists = |posting| {
            (0..NAMES)
                .map(|n| index.postings(posting, &name(n)).unwrap())
                .collect::<Vec<_>>()
        };
        let (removed, added) = (lists(Posting::Removed), lists(Posting::Added));
        for change in scope.changes.iter().map(|id| index.change(id).unwrap()) {
            let [old, new] = [change.old_blob, change.new_blob]
                .map(|blob| history.repo.blob_or_empty(blob).unwrap());
            let hunks = diff::hunks(&old, &new);
            let (all_old, all_new) = (names_in(&old, |_| true), names_in(&new, |_| true));
            let on_old = names_in(&old, |at| {
                hunks.iter().any(|hunk| hunk.old_bytes.contains(&at))
            });
            let on_new = names_in(&new, |at| {
                hunks.iter().any(|hunk| hunk.new_bytes.contains(&at))
            });
            let posted = |lists: &[prequel_indexer::RoaringBitmap]| -> BTreeSet<usize> {
                (0..NAMES)
                    .filter(|&n| lists[n].contains(change.id))
                    .collect()
            };
            assert!(
                posted(&removed).is_superset(&(&on_old | &(&all_old - &all_new))),
                "{change:?}"
            );
            assert!(
                posted(&added).is_superset(&(&on_new | &(&all_new - &all_old))),
                "{change:?}"
            );
            assert!(posted(&removed).is_subset(&all_old) && posted(&added).is_subset(&all_new));
        }
    });
}

#[test]
fn declared_at_agrees_with_the_headers_at_the_ends_of_any_range() {
    for_random_ranges(30..34, |history, index, ends, _| {
        for end in ends {
            assert_declared(history, index, end);
        }
    });
}

#[test]
fn declared_at_needs_no_write_when_all_history_is_indexed() {
    for seed in 40..44 {
        let history = random::history(seed, COMMITS);
        let index = history.indexed();
        let stored = std::fs::read(index.path()).unwrap();
        let indexed = history.ancestors(COMMITS - 1);
        for commit in (0..COMMITS).filter(|&commit| indexed.contains(&history.commits[commit].id)) {
            assert_declared(&history, &index, commit);
        }
        assert!(std::fs::read(index.path()).unwrap() == stored);
    }
}

#[test]
fn a_commit_belongs_to_the_lowest_release_that_contains_it() {
    let history = random::history(50, COMMITS);
    let tagged = [9, 22, 17, 35, 44];
    for (minor, &commit) in (8..).zip(&tagged) {
        history.tag(&format!("v1.{minor}"), history.commits[commit].id);
    }
    let index = history.indexed();
    for id in history.ancestors(COMMITS - 1) {
        let first = (8..)
            .zip(tagged)
            .find(|&(_, commit)| history.ancestors(commit).contains(&id));
        let number = index.number_of(id).unwrap().unwrap();
        assert_eq!(
            index.release_of(number).unwrap(),
            first.map(|(minor, _)| format!("v1.{minor}"))
        );
    }
}

fn assert_declared(history: &History, index: &Index, commit: usize) {
    let made = &history.commits[commit];
    let mut expected = BTreeSet::new();
    for (path, text) in made.files.iter().filter(|(path, _)| path.ends_with(".h")) {
        for found in declarations::of_file(text.as_bytes()) {
            let owner = found
                .container
                .filter(|_| found.kind == DeclarationKind::Member);
            let key = owner.unwrap_or(found.name);
            expected.extend(
                key.strip_prefix("name_")
                    .and_then(|n| n.parse::<usize>().ok())
                    .map(|n| (n, path.clone(), found.text)),
            );
        }
    }
    let mut answered = BTreeSet::new();
    for number in 0..NAMES {
        let plain = index
            .declared_at(made.id, &name(number), &Unwatched)
            .unwrap();
        let members = index
            .members_at(made.id, &name(number), &Unwatched)
            .unwrap();
        answered.extend(
            plain
                .into_iter()
                .chain(members)
                .map(|(path, found)| (number, path, found.text)),
        );
    }
    assert_eq!(answered, expected);
}

fn names_in(file: &[u8], wanted: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let tokens = lexer::tokens(file)
        .filter(|token| token.kind == TokenKind::Identifier && wanted(token.range.start));
    tokens
        .filter_map(|token| {
            str::from_utf8(token.text(file))
                .ok()?
                .strip_prefix("name_")?
                .parse()
                .ok()
        })
        .collect()
}
