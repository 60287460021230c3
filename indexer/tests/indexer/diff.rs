use fastrand::Rng;
use prequel_indexer::diff::{self, DiffHunk, LineKind};

use crate::random;

fn shown(old: &str, new: &str, wanted: impl Fn(&diff::Hunk) -> bool) -> Vec<String> {
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let text = |hunk: DiffHunk| {
        let lines = hunk.lines.iter().map(|line| match line.kind {
            LineKind::Context => line.text.clone(),
            LineKind::Removed => format!("-{}", line.text),
            LineKind::Added => format!("+{}", line.text),
        });
        format!(
            "{},{} {}: {}",
            hunk.old_start,
            hunk.new_start,
            hunk.heading,
            lines.collect::<Vec<_>>().join(" ")
        )
    };
    diff::display(old, new, &diff::hunks(old, new), 1, wanted)
        .into_iter()
        .map(text)
        .collect()
}

#[test]
fn hunks_turn_the_old_file_into_the_new() {
    let mut rng = Rng::with_seed(1);
    for round in 0..500 {
        let old: String = (0..round % 6).map(|_| random::source(&mut rng)).collect();
        let new = random::mutate(&mut rng, &old);
        let (old, new) = if rng.bool() {
            (old.trim_end(), &new[..])
        } else {
            (&new[..], &old[..])
        };
        let mut rebuilt = old.to_owned();
        for hunk in diff::hunks(old.as_bytes(), new.as_bytes()).iter().rev() {
            rebuilt.replace_range(hunk.old_bytes.clone(), &new[hunk.new_bytes.clone()]);
            assert_eq!(old[hunk.old_bytes.clone()].lines().count(), hunk.old.len());
            assert_eq!(
                new[..hunk.new_bytes.start].lines().count() + 1,
                hunk.new.start as usize
            );
        }
        assert_eq!(rebuilt, new);
    }
}

#[test]
fn near_hunks_are_joined_and_far_ones_are_not() {
    let old = "f()\n{\n1\n2\n3\n4\n5\n6\n7\n8\n}\n";
    let new = "f()\n{\nA\n2\nB\n4\n5\n6\n7\n}\n";
    assert_eq!(
        shown(old, new, |_| true),
        ["2,2 f(): { -1 +A 2 -3 +B 4", "9,9 f(): 7 -8 }"]
    );
}

#[test]
fn context_stops_at_a_hunk_that_is_left_out() {
    let (old, new) = ("1\n2\n3\n4\n5\n", "A\n2\nB\nC\n4\nD\n");
    assert_eq!(
        shown(old, new, |hunk| hunk.old.start != 3),
        ["1,1 : -1 +A 2", "4,5 : 4 -5 +D"]
    );
}

#[test]
fn line_endings_and_stray_bytes_are_shown_as_text() {
    let (old, new) = (&b"\xef\xbb\xbfa\r\n"[..], &b"\xef\xbb\xbfa\r\n\xe9\r\n"[..]);
    let hunks = diff::display(old, new, &diff::hunks(old, new), 3, |_| true);
    assert_eq!(
        hunks[0]
            .lines
            .iter()
            .map(|line| &line.text)
            .collect::<Vec<_>>(),
        ["a", "\u{fffd}"]
    );
}
