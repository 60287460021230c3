use prequel_indexer::Pathspecs;

use crate::history::History;

fn lines(word: &str, count: usize) -> String {
    (0..count)
        .map(|line| format!("int {word}_{line};\n"))
        .collect()
}

#[test]
fn renames_are_paired_when_half_of_the_file_survives() {
    let mut history = History::new();
    let (kept, edited, rewritten) = (
        lines("kept", 10),
        lines("edited", 10),
        lines("rewritten", 10),
    );
    history.commit(
        "add",
        &[
            ("a/kept.c", &kept),
            ("a/edited.c", &edited),
            ("a/rewritten.c", &rewritten),
            ("a/notes", "n"),
        ],
    );
    let (edited, rewritten) = (lines("edited", 8), lines("rewritten", 3));
    let gone = ["a/kept.c", "a/edited.c", "a/rewritten.c", "a/notes"].map(|path| (path, ""));
    let come = [
        ("b/1.c", &kept[..]),
        ("b/2.c", &edited),
        ("b/3.c", &rewritten),
        ("b/notes", "n"),
    ];
    let moved = history.commit("move", &[gone, come].concat());
    let changes = history.repo.changes_of(moved).unwrap();
    let pairs: Vec<_> = changes
        .iter()
        .map(|file| (file.old_path.as_deref(), &file.path[..]))
        .collect();
    assert_eq!(
        pairs,
        [
            (None, "a/rewritten.c"),
            (Some("a/kept.c"), "b/1.c"),
            (Some("a/edited.c"), "b/2.c"),
            (None, "b/3.c"),
            (Some("a/notes"), "b/notes"),
        ]
    );
}

#[test]
fn a_file_can_become_a_folder() {
    let mut history = History::new();
    history.commit("file", &[("x", "1"), ("x.c", "2"), ("x0", "3")]);
    let commit = history.commit("folder", &[("x", ""), ("x/a b.c", "4")]);
    let changes = history.repo.changes_of(commit).unwrap();
    assert_eq!(
        changes.iter().map(|file| &file.path).collect::<Vec<_>>(),
        ["x", "x/a b.c"]
    );
    assert_eq!(
        history.repo.file_at(commit, "x/a b.c").unwrap().unwrap(),
        b"4"
    );
    assert_eq!(history.repo.file_at(commit, "x").unwrap(), None);
    assert_eq!(
        history.repo.files_at(commit, "x/").unwrap()[0].path,
        "x/a b.c"
    );
}

#[test]
fn a_wrapped_subject_is_one_line() {
    let mut history = History::new();
    let id = history.commit(
        "spi: drop\r\nsuspend\r\n\r\nIt is unused.\n",
        &[("a.c", "1")],
    );
    let commit = history.repo.commit(id).unwrap();
    assert_eq!(
        (&commit.subject()[..], commit.body()),
        ("spi: drop suspend", "It is unused.")
    );
    assert_eq!(commit.author, "Example Author");
}

#[test]
fn releases_sort_by_version_and_other_tags_are_left_out() {
    let mut history = History::new();
    let commit = history.commit("one", &[("a.c", "1")]);
    for tag in [
        "v3.0",
        "v2.6.9",
        "v3.0-rc10",
        "v3.0-rc2",
        "v2.6.39",
        "next-20240101",
        "20240101",
    ] {
        history.tag(tag, commit);
    }
    let names: Vec<_> = history
        .repo
        .releases()
        .unwrap()
        .into_iter()
        .map(|tag| tag.name)
        .collect();
    assert_eq!(
        names,
        ["v2.6.9", "v2.6.39", "v3.0-rc2", "v3.0-rc10", "v3.0"]
    );
}

#[test]
fn pathspecs_match_what_git_matches() {
    let paths = [
        "a.c",
        "a[1].c",
        "lib/A.c",
        "lib/b.h",
        "lib/deep/a.c",
        "lib2/a b.c",
        "x/lib/c.c",
    ];
    let mut history = History::new();
    history.commit("files", &paths.map(|path| (path, "1")));
    let lists: &[&[&str]] = &[
        &["lib"],
        &["lib/"],
        &["./lib/deep"],
        &["li"],
        &["."],
        &["*.c"],
        &["lib/*.c"],
        &["lib?/*"],
        &["a[1].c"],
        &["lib/[a-b].?"],
        &["lib/[!b].*"],
        &["lib/[[:upper:]].c"],
        &["*/lib"],
        &[":(glob)lib/*.c"],
        &[":(glob)**/a.c"],
        &[":(glob)lib/**"],
        &[":(icase)LIB/a.c"],
        &[":(literal)*.c"],
        &[":/lib"],
        &[":!lib"],
        &["lib", ":(exclude)*.h"],
        &["a.c/"],
    ];
    for list in lists {
        let mut git = std::process::Command::new("git");
        git.arg("-C").arg(history.repo.path());
        let listed = git
            .args(["log", "--format=", "--name-only", "--"])
            .args(*list)
            .output()
            .unwrap();
        assert!(listed.status.success(), "{listed:?}");
        let pathspecs = Pathspecs::new(*list).unwrap();
        let ours: Vec<_> = paths
            .into_iter()
            .filter(|path| pathspecs.matches(path))
            .collect();
        assert_eq!(
            ours,
            str::from_utf8(&listed.stdout)
                .unwrap()
                .lines()
                .collect::<Vec<_>>(),
            "{list:?}"
        );
    }
}

#[test]
fn a_malformed_pathspec_is_named() {
    for bad in ["", "/etc", "../x", ":(nonsense)x", ":(glob"] {
        assert!(
            Pathspecs::new([bad])
                .unwrap_err()
                .to_string()
                .contains(&format!("'{bad}'"))
        );
    }
}
