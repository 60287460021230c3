use prequel_indexer::{DeclarationChange, Declared, Index, Result, Unwatched};

use crate::history::History;

fn story(index: &Index, changes: Result<Vec<DeclarationChange>>) -> Vec<String> {
    let text = |side: &Option<Declared>| {
        side.as_ref()
            .map_or("-".to_owned(), |side| side.text.clone())
    };
    let line = |change: &DeclarationChange| {
        let subject = index.commit(change.commit).unwrap().subject;
        format!(
            "{subject}: {} => {}",
            text(&change.before),
            text(&change.after)
        )
    };
    changes.unwrap().iter().map(line).collect()
}

#[test]
fn a_function_is_followed_from_its_first_declaration_to_its_last() {
    let mut history = History::new();
    let stub = "#ifdef X\nint get(int a, long b);\n#else\n#define get(a, b) 0\n#endif\n";
    for (subject, text) in [
        ("appear", "int get(int a);\nint put(void);\n"),
        ("reformat", "int put(void);\nint\nget(int   a);\n"),
        ("rename parameter", "int put(void);\nint get(int id);\n"),
        ("widen", "int get(int a, long b);\n"),
        ("add stub", stub),
        ("go", "int put(void);\n"),
    ] {
        history.commit(subject, &[("api.h", text)]);
    }
    let index = history.indexed();
    assert_eq!(
        story(&index, index.declaration_changes("get")),
        [
            "appear: - => int get(int a)",
            "rename parameter: int get(int a) => int get(int id)",
            "widen: int get(int id) => int get(int a, long b)",
            "go: int get(int a, long b) => -",
        ]
    );
    let changes = index.declaration_changes("get").unwrap();
    assert!(!changes[1].changes_signature() && changes[2].changes_signature());
    let last = index.changes_of(5).unwrap().remove(0);
    assert_eq!(
        story(&index, index.declaration_changes_of(&last))[1],
        "go: - => int put(void)"
    );
}

#[test]
fn members_are_told_apart_by_their_struct() {
    let mut history = History::new();
    history.commit(
        "add",
        &[(
            "a.h",
            "struct a { int dev; };\nstruct b { int dev; int id; };\nint dev;\n",
        )],
    );
    history.commit(
        "drop",
        &[(
            "a.h",
            "struct a { int dev; };\nstruct b { int id; };\nint dev;\n",
        )],
    );
    let index = history.indexed();
    assert_eq!(
        story(&index, index.member_changes(Some("a"), Some("dev"))),
        ["add: - => int dev"]
    );
    assert_eq!(
        story(&index, index.member_changes(Some("b"), Some("dev")))[1],
        "drop: int dev => -"
    );
    assert_eq!(index.member_changes(None, Some("dev")).unwrap().len(), 3);
    assert_eq!(index.declaration_changes("dev").unwrap().len(), 1);
}

#[test]
fn a_renamed_header_moves_its_declarations() {
    let mut history = History::new();
    history.commit(
        "add",
        &[
            ("include/asm/io.h", "int inb(int port);\n"),
            ("include/xasm/io.h", "int x;\n"),
        ],
    );
    let moved = history.commit(
        "move",
        &[
            ("include/asm/io.h", ""),
            ("include/linux/io.h", "int inb(int port);\n"),
        ],
    );
    let index = history.indexed();
    let changes = index.declaration_changes("inb").unwrap();
    assert!(changes[1].is_move() && changes[1].old_path.as_deref() == Some("include/asm/io.h"));
    assert_eq!(
        index
            .declaration_changes_at("inb", "include/linux/io.h")
            .unwrap(),
        changes[1..]
    );
    let paths: Vec<_> = index
        .header_changes("asm/io.h")
        .unwrap()
        .into_iter()
        .map(|change| change.path)
        .collect();
    assert_eq!(paths, ["include/asm/io.h", "include/linux/io.h"]);
    assert_eq!(
        index.declared_at(moved, "inb", &Unwatched).unwrap()[0].0,
        "include/linux/io.h"
    );
}

#[test]
fn exports_and_options_have_a_history_too() {
    let mut history = History::new();
    let kconfig = "menuconfig HOTPLUG\n\tbool\n\thelp\n\t  config SPACE is read here\n";
    let first = history.commit(
        "add",
        &[
            ("a.c", "void f(void)\n{\n}\nEXPORT_SYMBOL(f);\n"),
            ("init/Kconfig", kconfig),
        ],
    );
    let second = history.commit(
        "restrict",
        &[
            ("a.c", "void f(void)\n{\n}\nEXPORT_SYMBOL_GPL(f);\n"),
            ("init/Kconfig", "# none\n"),
        ],
    );
    let index = history.indexed();
    assert_eq!(
        story(&index, index.declaration_changes("f"))[1],
        "restrict: EXPORT_SYMBOL(f) => EXPORT_SYMBOL_GPL(f)"
    );
    assert_eq!(
        story(&index, index.declaration_changes("CONFIG_HOTPLUG"))[1],
        "restrict: config HOTPLUG => -"
    );
    assert!(
        index
            .declaration_changes("CONFIG_SPACE")
            .unwrap()
            .is_empty()
    );
    let declared = |commit| {
        index
            .declared_at(commit, "CONFIG_HOTPLUG", &Unwatched)
            .unwrap()
            .len()
    };
    assert_eq!((declared(first), declared(second)), (1, 0));
    assert_eq!(index.scope(&history.whole()).unwrap().changes.len(), 2);
}
