//! The Coccinelle engine.

use std::time::Duration;

use prequel_indexer::Unwatched;
use prequel_pql::coccinelle::{Engine, Reach};
use prequel_pql::{Site, match_change_with};
use prequel_syntax::types::NoDefinitions;

use crate::support::{function, parse, rule, sites};

fn engine(reach: Reach) -> Engine<'static> {
    Engine::new(reach, &Unwatched).unwrap()
}

fn sites_with(engine: &Engine, query: &str, before: &str, after: &str) -> Vec<Site> {
    let (before, after) = (before.as_bytes(), after.as_bytes());
    match_change_with(Some(engine), &parse(query), before, after, &NoDefinitions).unwrap()
}

/// Both engines give the very same sites, and spatch did all of its own work.
#[track_caller]
fn agree(query: &str, before: &str, after: &str, count: usize) {
    let engine = engine(Reach::AllPatterns);
    let found = sites_with(&engine, query, before, after);
    assert_eq!(engine.warnings(), [""; 0]);
    assert_eq!(found, sites(query, before, after));
    assert_eq!(found.len(), count);
}

#[track_caller]
fn agree_in_body(pattern: &str, before: &str, after: &str, count: usize) {
    agree(&rule(pattern), &function(before), &function(after), count);
}

/// How often a pattern with control flow matches in a function's body.
#[track_caller]
fn paths(header: &str, pattern: &str, body: &str) -> usize {
    let engine = engine(Reach::ControlFlow);
    let query = format!("@{header}@\nexpression e;\n@@\n{pattern}");
    let count = sites_with(&engine, &query, "", &function(body)).len();
    assert_eq!(engine.warnings(), [""; 0]);
    count
}

#[test]
fn both_engines_give_the_same_sites_and_bindings() {
    agree_in_body(
        "- old\n+ new\n  (e, es)",
        "old(a + 1, b, g(c, d));\nold(k, l);",
        "new(a + 1, b, g(c, d));\nold(k, l);",
        1,
    );
    agree_in_body("  f(es,\n+ e\n  )", "g(a);", "g(a, 0);", 1);
    agree_in_body("  g(e,\n- ...\n  )", "g(a, b, c);", "g(a);", 1);
    agree_in_body("- \\(a\\|b\\)(e);", "a(1);\nb(2);\nc(3);", "", 2);
    agree_in_body("- (u32 *)e", "x = (u32 *)p;", "x = p;", 1);
    agree_in_body(
        "+ list_for_each(e, ...) S",
        "",
        "list_for_each(p, h)\n g(p);",
        1,
    );
    agree(
        &rule("- int\n+ void\n  f(ps) { ... }"),
        "int g(void) { }\n",
        "void g(void) { }\n",
        1,
    );
    agree_in_body("- a();\n- b();", "a();\nb();", "", 1);
    agree_in_body("- for (...; ...; ...) S", "for (;;)\n g();", "", 1);
    agree(
        &rule("struct s {\n...\n- int i;\n...\n};"),
        "struct s {\nint a;\n};\n",
        "struct s {\n};\n",
        1,
    );
    agree(&rule("- MODULE_ALIAS(e);"), "MODULE_ALIAS(\"a\");\n", "", 1);
    let driver = |members| format!("static struct spi_driver d = {{\n.probe = p,\n{members}}};\n");
    let dropped = rule("struct spi_driver i = {\n- .suspend = e,\n};");
    agree(&dropped, &driver(".suspend = s,\n"), &driver(""), 1);
}

#[test]
fn inherited_values_and_types_hold_for_coccinelle_too() {
    let query = "@a depends on before@\nidentifier d, f;\n@@\nstruct ops d = { .run = f, };\n\
                 @@\nidentifier a.f; parameter p;\n@@\nint f(...,\n+ p\n) { ... }";
    let file = |more| {
        format!(
            "int g(int a{more}) {{ }}\nint h(int a{more}) {{ }}\nstruct ops o = {{ .run = g, }};\n"
        )
    };
    agree(query, &file(""), &file(", int b"), 1);
    let typed = "@@\nstruct device *d;\n@@\n- d->id";
    agree(
        typed,
        &function("struct other *o;\ng(dev->id);\ng(o->id);\ng(unknown->id);"),
        &function("struct other *o;"),
        2,
    );
}

#[test]
fn offsets_survive_other_line_ends_and_encodings() {
    let file = |name| {
        format!("\u{feff}/* é */ void f(void)\r\n{{\r\n\tg(\"é\"); {name}(a,\r\n\t\tb);\r\n}}")
    };
    agree(&rule("- old(es)\n+ new(es)"), &file("old"), &file("new"), 1);
}

#[test]
fn dots_follow_the_paths_that_can_run() {
    let unlock = "lock(e);\n...\nunlock(e);";
    assert_eq!(paths("", unlock, "if (a) lock(m); else unlock(m);"), 0);
    assert_eq!(paths("", unlock, "while (a) { unlock(m); lock(m); }"), 1);
    assert_eq!(paths("", unlock, "lock(m); unlock(m); unlock(m);"), 1);
    assert_eq!(
        paths(
            "",
            "lock(e);\n... when any\nunlock(e);",
            "lock(m); unlock(m); unlock(m);"
        ),
        2
    );
    let leak = "lock(e);\n... when != unlock(e)\nreturn 1;";
    assert_eq!(
        paths(
            "",
            leak,
            "lock(m); if (a) { unlock(m); return 0; } return 1;"
        ),
        1
    );
    assert_eq!(paths("", leak, "lock(m); unlock(m); return 1;"), 0);
    let used = "e = get();\n... when != put(e)\nreturn ...;";
    assert_eq!(paths("", used, "struct s *p = get(); return;"), 1);
    let sometimes = "lock(m); if (a) unlock(m); g();";
    assert_eq!(
        (
            paths("exists", unlock, sometimes),
            paths("forall", unlock, sometimes)
        ),
        (1, 0)
    );
    let nest = "lock(e);\n<... g(e) ...>\nunlock(e);";
    assert_eq!(paths("", nest, "lock(m); unlock(m);"), 1);
}

#[test]
fn what_spatch_cannot_search_is_searched_natively_with_a_warning() {
    let call = function("old(1);");
    let modern = function("scoped_guard(mutex, &m) { struct s *p __free(kfree) = old(1); }");
    let named_by_macro = "int HANDLER(OPEN)(int a)\n{\nold(1);\n}\n".to_owned();
    let table = "struct s v = { .a = old(1), };\n".to_owned();
    for (engine, pattern, before, reason) in [
        (
            engine(Reach::AllPatterns),
            "- old(e)",
            &named_by_macro,
            "cannot parse that C",
        ),
        (
            engine(Reach::AllPatterns),
            "- old(e)",
            &modern,
            "cannot parse that C",
        ),
        (
            engine(Reach::AllPatterns),
            "- .a = e,",
            &table,
            "cannot parse the pattern",
        ),
        (
            engine(Reach::AllPatterns),
            "(struct s){\n- .a = e,\n}",
            &table,
            "SmPL cannot say",
        ),
        (
            engine(Reach::AllPatterns).with_timeout(Duration::ZERO),
            "- old(e)",
            &call,
            "did not finish",
        ),
    ] {
        assert_eq!(
            sites_with(&engine, &rule(pattern), before, "").len(),
            1,
            "{reason}"
        );
        let warnings = engine.warnings();
        assert!(
            matches!(&warnings[..], [only] if only.contains(reason)),
            "{warnings:?}"
        );
    }
}
