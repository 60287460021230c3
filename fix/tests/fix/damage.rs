use crate::case;
use crate::cases::{drivers, side_of};

#[test]
fn damaged_drivers_never_cause_a_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut tried, mut fixed) = (0, 0);
    let mut cases: Vec<_> = case::all().collect();
    cases.sort_by(|left, right| left.folder.cmp(&right.folder));
    for case in cases {
        for (_, files, _) in drivers(&case) {
            for _ in 0..12 {
                let mut files = side_of(&files, 0);
                let text = files.get_mut("driver.c").unwrap();
                let start = text.floor_char_boundary(random.usize(..text.len()));
                let end = text.floor_char_boundary(start + [1, 3, 17][random.usize(..3)]);
                text.replace_range(start..end, ["", "(", "\n#if X\n", "}"][random.usize(..4)]);
                tried += 1;
                fixed += usize::from(
                    case.port(&case.migration, &files)
                        .is_ok_and(|(fix, _)| fix.is_some()),
                );
            }
        }
    }
    assert!(4 * fixed > tried, "{fixed} of {tried}");
}
