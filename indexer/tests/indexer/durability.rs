//! Interruptions at chosen points in the work. The commands' tests cover the other faults.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use prequel_indexer::{BuildOptions, CommitRange, Error, Index, Monitor, Posting, Repo, Unwatched};

use crate::random;

/// Enough for several batches.
const COMMITS: usize = 400;
const VICTIM: &str = "PREQUEL_TEST_VICTIM";

/// Calls its function, with a count, each time that the work asks whether to stop.
struct AtEachPoll<F>(AtomicUsize, F);

impl<F: Fn(usize) -> bool + Sync> Monitor for AtEachPoll<F> {
    fn progress(&self, _: &str, _: u64, _: u64) {}

    fn cancelled(&self) -> bool {
        self.1(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

fn at_each_poll<F: Fn(usize) -> bool + Sync>(action: F) -> AtEachPoll<F> {
    AtEachPoll(AtomicUsize::new(0), action)
}

/// Every posting of a range, in terms that do not depend on how it was indexed.
fn answers(index: &Index, range: &CommitRange) -> BTreeSet<String> {
    let scope = index.scope(range).unwrap();
    let mut answers = BTreeSet::new();
    let mut names = vec![String::new(); scope.changes.max().map_or(0, |last| last as usize + 1)];
    for change in scope.changes.iter().map(|id| index.change(id).unwrap()) {
        names[change.id as usize] = format!(
            "{} {}",
            index.commit(change.commit).unwrap().id,
            change.path
        );
    }
    for posting in [Posting::Removed, Posting::Added, Posting::Nearby] {
        let collect = |token: &str, changes: prequel_indexer::RoaringBitmap| {
            let inside = changes & &scope.changes;
            answers.extend(
                inside
                    .iter()
                    .map(|id| format!("{posting:?} {token} {}", names[id as usize])),
            );
            true
        };
        index.tokens_with_prefix(posting, "", collect).unwrap();
    }
    assert!(!answers.is_empty());
    answers
}

/// Indexes until the given poll, says so, and waits there to be killed.
fn be_the_victim(orders: &str) {
    let [poll, repository, file] = orders.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        panic!()
    };
    let repo = Repo::open(repository).unwrap();
    let monitor = at_each_poll(|count| {
        if count == poll.parse::<usize>().unwrap() {
            std::io::stdout().write_all(b"\nkill me\n").unwrap();
            std::io::stdin().lines().count();
        }
        false
    });
    Index::open(&repo, Some(Path::new(file)))
        .unwrap()
        .ensure(&repo.range(None).unwrap(), &monitor)
        .unwrap();
}

#[test]
fn indexing_that_is_killed_resumes_to_the_same_answers() {
    if let Ok(orders) = std::env::var(VICTIM) {
        return be_the_victim(&orders);
    }
    let history = random::history(7, COMMITS);
    let (range, counter) = (history.whole(), at_each_poll(|_| false));
    let clean = history.index("clean.db");
    let total = clean.ensure(&range, &counter).unwrap().commits.len();
    let (polls, expected) = (counter.0.into_inner(), answers(&clean, &range));

    let (mut rng, mut partial) = (fastrand::Rng::with_seed(9), 0);
    for round in 0..10 {
        // The last polls are those of the merge.
        let poll = if round == 0 {
            polls - 2
        } else {
            rng.usize(..polls)
        };
        let index = history.index(&format!("killed-{round}.db"));
        let orders = format!(
            "{poll}\n{}\n{}",
            history.repo.path().display(),
            index.path().display()
        );
        let mut victim = Command::new(std::env::current_exe().unwrap())
            .arg("indexing_that_is_killed")
            .env(VICTIM, orders)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(victim.stdout.as_mut().unwrap())
            .lines()
            .find(|line| line.as_ref().unwrap() == "kill me");
        victim.kill().unwrap();
        victim.wait().unwrap();

        index.check(&Unwatched).unwrap();
        let kept = index.status().unwrap().commits;
        assert_eq!(index.scope(&range).is_ok(), kept == total);
        partial += u32::from(0 < kept && kept < total);
        let (_, added) = index
            .build(&range, BuildOptions::default(), &Unwatched)
            .unwrap();
        assert_eq!(kept + added, total);
        assert!(answers(&index, &range) == expected);
    }
    assert!(partial > 0);
}

#[test]
fn cancelled_indexing_stops_at_once_and_keeps_its_batches() {
    let history = random::history(8, COMMITS);
    let (range, index, watcher) = (
        history.whole(),
        history.index("cancelled.db"),
        history.index("cancelled.db"),
    );
    let late_polls = AtomicUsize::new(0);
    let monitor = at_each_poll(|_| {
        let cancelled = watcher.commit(0).is_ok();
        late_polls.fetch_add(usize::from(cancelled), Ordering::Relaxed);
        cancelled
    });
    let options = BuildOptions {
        jobs: Some(2),
        rebuild: false,
    };
    assert!(matches!(
        index.build(&range, options, &monitor),
        Err(Error::Cancelled)
    ));
    assert!(
        late_polls.into_inner() <= 3,
        "each thread stops at its first poll"
    );
    assert!(index.status().unwrap().commits > 0 && index.scope(&range).is_err());
    index.ensure(&range, &Unwatched).unwrap();
    assert!(answers(&index, &range) == answers(&history.indexed(), &range));
}

#[test]
fn queries_during_an_update_neither_wait_nor_change() {
    let history = random::history(9, COMMITS);
    let old = CommitRange::up_to(history.commits[60].id);
    let (writer, reader) = (history.index("shared.db"), history.index("shared.db"));
    writer.ensure(&old, &Unwatched).unwrap();
    let (expected, asked) = (answers(&reader, &old), AtomicUsize::new(0));
    let monitor = at_each_poll(|count| {
        if count % 25 == 0 {
            reader.ensure(&old, &Unwatched).unwrap();
            assert!(answers(&reader, &old) == expected);
            asked.fetch_add(1, Ordering::Relaxed);
        }
        false
    });
    writer.ensure(&history.whole(), &monitor).unwrap();
    assert!(asked.into_inner() > 10);
    assert!(answers(&reader, &history.whole()) == answers(&history.indexed(), &history.whole()));
}

#[test]
fn a_reader_follows_a_rebuilt_index() {
    let history = random::history(10, 30);
    let (range, reader) = (history.whole(), history.indexed());
    let expected = answers(&reader, &range);
    let half = CommitRange::between(history.commits[15].id, range.tips[0]);
    let rebuild = BuildOptions {
        jobs: None,
        rebuild: true,
    };
    history
        .index("whole.db")
        .build(&half, rebuild, &Unwatched)
        .unwrap();
    assert!(reader.scope(&range).is_err());
    reader.ensure(&range, &Unwatched).unwrap();
    assert!(answers(&reader, &range) == expected);
}
