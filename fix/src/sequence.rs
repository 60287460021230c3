//! Aligns two short sequences.

/// Longer sequences are not aligned, since the work is the product of their lengths.
const MOST_PAIRS: usize = 1 << 20;

/// The pairs of positions, in order, with the highest total score. A score of 0 forbids a pair.
/// Among equal totals, the earliest pairs win.
pub fn align(
    left: usize,
    right: usize,
    score: impl Fn(usize, usize) -> u32,
) -> Vec<(usize, usize)> {
    if left.saturating_mul(right) > MOST_PAIRS {
        return Vec::new();
    }
    let mut best = vec![vec![0; right + 1]; left + 1];
    for l in (0..left).rev() {
        for r in (0..right).rev() {
            best[l][r] = (best[l + 1][r + 1] + score(l, r))
                .max(best[l + 1][r])
                .max(best[l][r + 1]);
        }
    }
    let (mut l, mut r, mut pairs) = (0, 0, Vec::new());
    while l < left && r < right {
        let gain = score(l, r);
        if gain > 0 && best[l][r] == best[l + 1][r + 1] + gain {
            pairs.push((l, r));
            (l, r) = (l + 1, r + 1);
        } else if best[l][r] == best[l + 1][r] {
            l += 1;
        } else {
            r += 1;
        }
    }
    pairs
}

/// The best alignment with the earliest pairs, and that with the latest if it is another.
pub fn alignments(
    left: usize,
    right: usize,
    score: impl Fn(usize, usize) -> u32,
) -> Vec<Vec<(usize, usize)>> {
    let mirror = |(l, r): (usize, usize)| (left - 1 - l, right - 1 - r);
    let mirrored = align(left, right, |l, r| score(left - 1 - l, right - 1 - r));
    let mut both = vec![
        align(left, right, &score),
        mirrored.into_iter().rev().map(mirror).collect(),
    ];
    both.dedup();
    both
}
