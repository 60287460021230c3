//! Conditions, sides and inheritance.

use crate::support::{NONE, changes, function, parse, sites};

fn rules_matching(query: &str, before: &str, after: &str) -> Vec<String> {
    let sites = sites(query, &function(before), &function(after));
    sites.into_iter().map(|site| site.rule).collect()
}

#[test]
fn a_negated_rule_hides_a_file() {
    let query = "@kept depends on after@ @@ old(...)\n@gone depends on !kept@ @@\n- old(...)";
    assert_eq!(rules_matching(query, "old(1);", "new(1);"), ["gone"]);
    assert_eq!(rules_matching(query, "old(1);\nold(2);", "old(2);"), NONE);
}

#[test]
fn conditions_combine() {
    let query = "@a@ @@ a()\n@b@ @@ b()\n@c@ @@ c()\n@r depends on (a || b) && !c@ @@\n- old()";
    for (context, count) in [("a();", 1), ("b();", 1), ("", 0), ("a(); c();", 0)] {
        assert_eq!(
            rules_matching(query, &format!("{context}\nold();"), context).len(),
            count,
            "{context}"
        );
    }
}

#[test]
fn a_side_is_matched_alone() {
    let count =
        |side| rules_matching(&format!("@depends on {side}@ @@ old()"), "old();", "new();").len();
    assert_eq!(
        [
            count("before"),
            count("after"),
            count("before || after"),
            count("!after")
        ],
        [1, 0, 0, 1]
    );
}

#[test]
fn both_sides_share_the_length_of_a_flexible_list() {
    let query = "@same depends on before || after@ flexible expression list[n] es; @@ get(es)
@more depends on !same && (before || after)@ expression e; @@
get(...,
+ e,
  ...)";
    assert_eq!(rules_matching(query, "get(a);", "get(a, b);"), ["more"]);
    assert_eq!(rules_matching(query, "get(a);", "get(b);"), NONE);
    assert_eq!(rules_matching(query, "", "get(a, b);"), NONE);
}

#[test]
fn an_ordinary_list_must_stay_the_same() {
    let query = "@same depends on before || after@ expression list es; @@ get(es)";
    assert_eq!(
        rules_matching(query, "get(a, b);", "x = get(a, b);"),
        ["same"]
    );
    assert_eq!(rules_matching(query, "get(a, b);", "get(a, c);"), NONE);
}

const CALLBACKS: &str = r"
@table depends on before@
identifier t, given;
@@
struct ops t = { .open = \(given\|&given\), };

@store depends on before expression@
struct ops o;
struct ops *p;
identifier stored;
@@
  <+...\(o.open\|p->open\)...+> = stored

@either depends on before@
identifier callback, table.given, store.stored;
@@
(
(
 given
|stored
)
&
 callback
)

@@
identifier either.callback;
parameter extra;
@@
callback(...,
- extra
  ,...) { ... }";

#[test]
fn a_callback_is_followed_from_its_member() {
    let file = |extra: &str, user: &str| {
        format!(
            "int mine(int a{extra})\n{{\nreturn 0;\n}}\nint other(int b{extra})\n{{\nreturn 1;\n}}\n{user}\n"
        )
    };
    let changed = |user| changes(CALLBACKS, &file(", long x", user), &file("", user));
    assert_eq!(changed("struct ops o = { .open = &mine };"), ["-long x"]);
    assert_eq!(
        changed("void f(struct ops *o) { o->open = mine; }"),
        ["-long x"]
    );
    assert_eq!(changed("void f(struct file *o) { o->open = mine; }"), NONE);
    assert_eq!(changed("struct ops o = { .close = mine };"), NONE);
}

#[test]
fn values_inherited_through_two_rules_stay_together() {
    let query = "@a@ identifier x; @@ first(x)
@b@ identifier a.x, y; @@ second(x, y)
@c@ identifier a.x, b.y; @@
- third(x, y)";
    let context = "first(p); first(q); second(p, r); second(q, s);\n";
    let before = function(&format!("{context}third(p, r);\nthird(p, s);"));
    assert_eq!(
        changes(query, &before, &function(context)),
        ["-third(p, r)"]
    );
}

#[test]
fn a_query_reads_the_same_however_it_was_saved() {
    let clean = "// why\n@r@\nexpression e; /* any */\n@@\n- old(e)\n+ new(e)\n";
    let indented: String = clean.lines().map(|line| format!("    {line}\n")).collect();
    let marked = format!("\u{feff}{}", &clean[7..]);
    for query in [
        clean,
        clean.trim_end(),
        &clean.replace('\n', "\r\n"),
        &clean.replace('\n', "\r"),
        &indented,
        &marked,
    ] {
        assert_eq!(
            rules_matching(query, "old(1);", "new(1);"),
            ["r"],
            "{query:?}"
        );
    }
}

#[test]
fn only_paths_between_statements_need_control_flow() {
    let needs = |pattern| parse(&format!("@@ @@\n{pattern}")).needs_control_flow();
    assert!(needs("a();\n...\n- b();") && needs("f(...) {\n... when != a()\n}"));
    assert!(!needs("f(...) { ...\n- a();\n... }") && !needs("- f(...)") && !needs("x = ...;"));
}
