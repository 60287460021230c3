use prequel_indexer::{Index, Posting, Unwatched};

use crate::history::History;

const DRIVER: &str = "#include <linux/spi.h>\n\nint far(void)\n{\n\treturn distant();\n}\n\n\
    struct spi_driver panel = {\n\t.probe = panel_probe,\n\t.suspend = panel_suspend, /* legacy */\n};\n";

fn subjects(index: &Index, posting: Posting, token: &str) -> Vec<String> {
    let commits = index
        .commits_of(&index.postings(posting, token).unwrap())
        .unwrap();
    commits
        .iter()
        .map(|commit| index.commit(commit).unwrap().subject)
        .collect()
}

#[test]
fn a_change_is_posted_under_its_lines_and_its_item() {
    for newline in ["\n", "\r\n"] {
        let mut history = History::new();
        let driver = DRIVER.replace('\n', newline);
        history.commit("add", &[("panel.c", &driver), ("README", "suspend")]);
        history.commit(
            "convert",
            &[(
                "panel.c",
                &driver.replace(".suspend = panel_suspend", ".pm = &panel_pm"),
            )],
        );
        let index = history.indexed();
        assert_eq!(subjects(&index, Posting::Removed, "suspend"), ["convert"]);
        assert_eq!(subjects(&index, Posting::Added, "suspend"), ["add"]);
        assert_eq!(subjects(&index, Posting::Added, "linux/spi.h"), ["add"]);
        assert_eq!(
            subjects(&index, Posting::Nearby, "spi_driver"),
            ["add", "convert"]
        );
        assert_eq!(subjects(&index, Posting::Nearby, "distant"), ["add"]);
        assert!(subjects(&index, Posting::Nearby, "legacy").is_empty());
        let record = index.commit(1).unwrap();
        assert_eq!((record.files, record.lines, record.hunks), (1, 2, 1));
    }
}

#[test]
fn tokens_are_found_by_prefix_across_updates() {
    let mut history = History::new();
    let many: String = (0..5000).map(|n| format!("int devm_{n:04};\n")).collect();
    history.commit("many", &[("drivers/a.c", &many)]);
    history.indexed();
    history.commit(
        "one",
        &[
            ("drivers/b.c", "int devm_4999, devx;\n"),
            ("Documentation/b.rst", "b"),
        ],
    );
    let index = history.indexed();
    let mut found = Vec::new();
    let collect = |token: &str, changes: prequel_indexer::RoaringBitmap| {
        found.push((token.to_owned(), changes.len()));
        true
    };
    index
        .tokens_with_prefix(Posting::Added, "devm_", collect)
        .unwrap();
    assert_eq!(
        (found.len(), &found[4999]),
        (5000, &("devm_4999".to_owned(), 2))
    );
}

#[test]
fn a_revert_and_its_target_know_each_other() {
    let mut history = History::new();
    let target = history.commit("change", &[("a.c", "int a;\n")]).to_string();
    history.commit(
        &format!("Revert\n\nThis reverts commit\n{}.", &target[..12]),
        &[("a.c", "")],
    );
    let index = history.indexed();
    assert_eq!(index.commit(0).unwrap().reverted_by, [1]);
    assert_eq!(index.commit(1).unwrap().reverts, Some(0));
}

#[test]
fn a_candidate_stands_in_until_the_release_is_tagged() {
    let mut history = History::new();
    let first = history.commit("one", &[("a.c", "int a;\n")]);
    history.tag("v1.0-rc1", first);
    let index = history.indexed();
    assert_eq!(index.release_of(0).unwrap().unwrap(), "v1.0-rc1");
    let second = history.commit("two", &[("a.c", "int b;\n")]);
    history.tag("v1.0", second);
    assert_eq!(index.release_of(0).unwrap().unwrap(), "v1.0");
    assert!(index.scope(&history.whole()).is_err());
    assert_eq!(
        index
            .ensure(&history.whole(), &Unwatched)
            .unwrap()
            .commits
            .len(),
        2
    );
}

#[test]
fn a_brace_in_the_first_column_does_not_cut_an_item_short() {
    let sloppy = [
        "void f(void)\n{\nif (early) {\n}\nlate(OLD);\n}\n",
        "void f(void)\n{\nlate(OLD);\nif (x) {\n}\nearly();\n}\n",
        "void f(void)\n{\nif (early) {\n}\n\tif (OLD) {\n}\n\treturn;\n}\n",
        "struct s {\n\tint early;\n}\ntable[] = { OLD };\n",
        "struct s {\n\tint OLD;\n}\nearly;\n",
    ];
    for text in sloppy {
        let mut history = History::new();
        history.commit("add", &[("a.c", text)]);
        history.commit("edit", &[("a.c", &text.replace("OLD", "NEW"))]);
        assert_eq!(
            subjects(&history.indexed(), Posting::Nearby, "early"),
            ["add", "edit"],
            "{text}"
        );
    }
}
