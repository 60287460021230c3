use prequel_syntax::Version;

fn version(text: &str) -> Version {
    Version::parse(text).unwrap()
}

#[test]
fn a_distributions_suffix_is_dropped() {
    let shown = [
        "v6.12",
        "6.12.9-amd64",
        "v6.13-rc1",
        "2.6.32.5",
        "6.1.0-59",
        "v2023.04.0",
    ];
    assert_eq!(
        shown.map(|text| version(text).to_string()),
        ["6.12", "6.12.9", "6.13-rc1", "2.6.32.5", "6.1", "2023.04"]
    );
    assert_eq!(
        ["HEAD", "1234abc", "", "v", "99999999999.1"].map(Version::parse),
        [None; 5]
    );
    assert_eq!(Version::parse_exact("v6.12-backup"), None);
}

#[test]
fn versions_sort_by_age() {
    let ordered = [
        "2.6.9",
        "2.6.32",
        "2.6.32.5",
        "6.9",
        "6.12",
        "6.12.9",
        "6.13-rc2",
        "6.13-rc10",
        "6.13",
    ];
    assert!(
        ordered
            .map(version)
            .is_sorted_by(|older, newer| older < newer)
    );
}

#[test]
fn the_code_clamps_the_sublevel_as_the_kernel_does() {
    assert_eq!(version("v5.4.290").code(), 0x05_04_FF);
}

#[test]
fn a_stable_update_and_a_candidate_belong_to_a_release() {
    let releases = ["6.12.9", "2.6.32.5", "6.13-rc1"].map(|text| version(text).release());
    assert_eq!(releases, ["6.12", "2.6.32", "6.13"].map(version));
}

#[test]
fn a_makefile_states_its_version() {
    let makefile = b"# SPDX\nVERSION = 6\nPATCHLEVEL = 13\nSUBLEVEL =\nEXTRAVERSION = -rc3\n";
    assert_eq!(Version::of_makefile(makefile), Some(version("6.13-rc3")));
    assert_eq!(Version::of_makefile(b"include /somewhere/Makefile\n"), None);
}
