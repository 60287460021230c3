//! When a marked token counts as removed or added.

use crate::support::{NONE, changes, changes_in_body, function, rule, sites};

#[test]
fn a_marked_name_must_really_go() {
    assert_eq!(
        changes_in_body("- old(...)", "old(a);", "new(a);"),
        ["-old(a)"]
    );
    assert_eq!(
        changes_in_body("- old\n (...)", "old(a,\n b);", "new(a,\n b);"),
        ["-old"]
    );
    assert_eq!(
        changes_in_body("- old(...)", "x = old(a);", "y = old(a);"),
        NONE
    );
    assert_eq!(changes_in_body("- old(...)", "old(a);", "old(b);"), NONE);
    assert_eq!(
        changes_in_body("- old(...)", "old(a);\nold(b);", "\told(b);"),
        ["-old(a)"]
    );
    assert_eq!(
        changes_in_body("+ new(...)", "old(a);", "new(a);"),
        ["+new(a)"]
    );
    assert_eq!(changes_in_body("+ old(...)", "old(a);", "new(a);"), NONE);
}

#[test]
fn layout_is_no_change() {
    for pattern in [
        "- old(...)",
        "+ old(...)",
        "old(...,\n- e\n,...)",
        "- old(e1, e2)\n+ old(e2, e1)",
    ] {
        assert_eq!(
            changes_in_body(pattern, "old(a, b);", "if (x) {\n\told(a,\n\t    b);\n}"),
            NONE
        );
        assert_eq!(
            changes_in_body(pattern, "old(a, b);", "old(a, b); /* why */\r"),
            NONE
        );
    }
}

#[test]
fn a_move_is_no_change() {
    let (before, after) = ("old(a);\nb();\nc();\nd();", "b();\nc();\nd();\nold(a);");
    assert_eq!(changes_in_body("- old(...)", before, after), NONE);
    assert_eq!(changes_in_body("+ old(...)", before, after), NONE);
    let file = |first, second| {
        format!(
            "void one(void)\n{{\n{first}a();\nb();\n}}\nvoid two(void)\n{{\nc();\nd();\n{second}}}\n"
        )
    };
    let (before, after) = (file("old();\n", ""), file("", "old();\n"));
    assert_eq!(changes(&rule("- old();"), &before, &after), NONE);
    assert_eq!(
        changes(&rule("one(...) { ...\n- old();\n... }"), &before, &after),
        ["-old();"]
    );
}

#[test]
fn a_designator_that_moves_to_another_struct_is_removed() {
    let before = "struct pm pm = {\n.a = 1,\n};\nstruct drv d = {\n.b = 1,\n.suspend = s,\n};\n";
    let after = "struct pm pm = {\n.suspend = s,\n.a = 1,\n};\nstruct drv d = {\n.b = 1,\n};\n";
    assert_eq!(
        changes(
            &rule("struct drv i = {\n- .suspend\n = e, };"),
            before,
            after
        ),
        ["-.suspend"]
    );
    let (flat, nested) = (
        "struct drv d = {\n.name = n,\n};\n",
        "struct drv d = {\n.driver = {\n\t.name = n,\n},\n};\n",
    );
    assert_eq!(
        changes(&rule("struct drv i = {\n- .name = e,\n};"), flat, nested),
        ["-.name = n"]
    );
}

#[test]
fn a_member_of_another_object_is_another_member() {
    assert_eq!(
        changes_in_body("- e->irq", "x = dev->irq;", "x = res->irq;"),
        ["-dev->irq"]
    );
    assert_eq!(
        changes_in_body("- e->priv", "priv = dev->priv;", "priv = netdev_priv(dev);"),
        ["-dev->priv"]
    );
    assert_eq!(
        changes_in_body("- e->irq", "x = dev->irq;", "y = dev->irq + 1;"),
        NONE
    );
}

#[test]
fn an_argument_changes_when_it_gains_or_loses_anything() {
    let (removed, added) = ("get(...,\n- e\n, ...)", "get(...,\n+ e,\n ...)");
    assert_eq!(
        changes_in_body(removed, "get(a, b, c);", "get(a, c);"),
        ["-b"]
    );
    assert_eq!(
        changes_in_body(removed, "get(x->a, x->b);", "get(x->b);"),
        ["-x->a"]
    );
    assert_eq!(
        changes_in_body(removed, "get(a, x);", "get(a, &x);"),
        ["-x"]
    );
    assert_eq!(
        changes_in_body(removed, "get(dev, 1);", "get(to(dev), 1);"),
        ["-dev"]
    );
    assert_eq!(
        changes_in_body(removed, "get(a, c);", "get(a, b, c);"),
        NONE
    );
    assert_eq!(changes_in_body(removed, "get(a, b);", "put(a, b);"), NONE);
    assert_eq!(
        changes_in_body(added, "get(a,\nc);", "get(a,\nb,\nc);"),
        ["+b"]
    );
    assert_eq!(changes_in_body(added, "get(a, &x);", "get(a, x);"), ["+x"]);
    assert_eq!(
        changes_in_body("get(...,\n- e1\n+ e2\n,...)", "get(a, x);", "get(a, &x);"),
        ["-x +&x"]
    );
}

#[test]
fn a_signature_changes_by_its_parameters_or_its_type() {
    let changed = |pattern, before, after| {
        changes(
            &rule(pattern),
            &format!("{before}\n{{\ng();\n}}\n"),
            &format!("{after}\n{{\ng();\n}}\n"),
        )
    };
    let (parameter, result) = ("f(...,\n- p\n,...) { ... }", "- T\n f(...) { ... }");
    assert_eq!(
        changed(
            parameter,
            "int h(int irq, struct regs *r)",
            "int h(int irq)"
        ),
        ["-struct regs *r"]
    );
    assert_eq!(
        changed(
            parameter,
            "int h(int a, char *s)",
            "int h(int a, const char *s)"
        ),
        ["-char *s"]
    );
    assert_eq!(changed(parameter, "int h(int a)", "void h(int a)"), NONE);
    assert_eq!(
        changed(result, "static int h(int a)", "static void h(int a)"),
        ["-int"]
    );
    assert_eq!(
        changed(result, "char *h(void)", "const char *h(void)"),
        ["-char *"]
    );
    assert_eq!(
        changed(result, "int h(int a)", "static int __init h2(long a)"),
        NONE
    );
}

#[test]
fn the_two_sides_of_a_replacement_share_their_values_and_their_place() {
    let pattern = "- old(e)\n+ new(e)";
    assert_eq!(
        changes_in_body(pattern, "old(a);\nold(b);", "new(a);\nnew(c);"),
        ["-old(a) +new(a)"]
    );
    assert_eq!(changes_in_body(pattern, "old(a);", ""), NONE);
    let filler = "x();\ny();\nz();\n".repeat(4);
    assert_eq!(
        changes_in_body(
            pattern,
            &format!("old(a);\n{filler}"),
            &format!("{filler}new(a);")
        ),
        NONE
    );
    let flexible = "@@ flexible expression e; @@\n- old(e)\n+ new(e)";
    assert_eq!(
        changes(flexible, &function("old(a);"), &function("new(b);")),
        ["-old(a) +new(b)"]
    );
}

#[test]
fn a_replacement_may_repeat_what_stays() {
    assert_eq!(
        changes_in_body("- get(e)\n+ get(e, 0)", "get(a);", "get(a, 0);"),
        ["-get(a) +get(a, 0)"]
    );
    assert_eq!(
        changes_in_body("- get(e1, e2)\n+ get(e2, e1)", "get(a, b);", "get(b, a);").len(),
        1
    );
    assert_eq!(
        changes_in_body("- if (e)\n  kfree(e);", "if (p)\n\tkfree(p);", "kfree(p);"),
        ["-if (p)"]
    );
    assert_eq!(
        changes_in_body("- old(\n+ new(dev,\n e)", "old(a);", "new(dev, a);").len(),
        1
    );
}

#[test]
fn each_marked_statement_must_change() {
    assert_eq!(
        changes_in_body("- a();\n- b();", "a();\nb();", ""),
        ["-a(); -b();"]
    );
    assert_eq!(
        changes_in_body("- a();\n- b();", "a();\nb();", "b();"),
        NONE
    );
}

#[test]
fn either_side_of_an_assignment_can_be_marked() {
    assert_eq!(
        changes_in_body("- e =\n get(...)", "r = get();", "get();"),
        ["-r ="]
    );
    assert_eq!(
        changes_in_body("- e =\n get(...)", "r = get();", "s = get();"),
        NONE
    );
    assert_eq!(
        changes_in_body("- e\n = get(...)", "r = get();", "s = get();"),
        ["-r"]
    );
    assert_eq!(
        changes_in_body("x =\n- e\n;", "x = a;", "x = a + 1;"),
        ["-a"]
    );
    assert_eq!(
        changes_in_body("x =\n- e\n;", "x = a;", "if (c) x = a;"),
        NONE
    );
}

#[test]
fn includes_are_removed_and_added() {
    let (before, after) = (
        "#include <a.h>\n#include <b.h>\n",
        "#include <b.h>\n#include <c.h>\n",
    );
    assert_eq!(
        changes(&rule("- #include <a.h>\n+ #include <c.h>"), before, after),
        ["-#include <a.h> +#include <c.h>"]
    );
    assert_eq!(
        changes(&rule("#include <b.h>\n+ #include <c.h>"), before, after),
        ["+#include <c.h>"]
    );
    assert_eq!(
        changes(
            &rule("- #include <a.h>"),
            before,
            "#include <b.h>\n#include <a.h>\n"
        ),
        NONE
    );
}

#[test]
fn the_first_alternative_claims_the_code() {
    let pattern = "(\n get(0)\n|\n- get(e)\n)";
    assert_eq!(
        changes_in_body(pattern, "get(0);\nget(1);", ""),
        ["-get(1)"]
    );
    let pattern = "(\n- a()\n+ b()\n|\n- c()\n+ d()\n)";
    assert_eq!(changes_in_body(pattern, "c();", "d();"), ["-c() +d()"]);
    assert_eq!(changes_in_body(pattern, "a();", "d();"), NONE);
}

#[test]
fn a_site_says_where_it_is_and_how_clear() {
    let site = &sites(
        &rule("- old(e)"),
        &function("a();\nold(x->y);"),
        &function("a();\nnew();"),
    )[0];
    assert_eq!(site.before.as_ref().unwrap().changed_lines, [4]);
    assert_eq!(
        (&*site.bindings["e"], site.in_place, site.quality()),
        ("x->y", true, 1.0)
    );
    let deleted = &sites(
        &rule("- old(e)"),
        &format!("int x;\n{}", function("a();\nold(x);")),
        "int x;\n",
    )[0];
    assert!(!deleted.in_place && deleted.quality() < 0.7);
}

#[test]
fn a_name_that_lives_on_in_another_construct_has_left_this_one() {
    assert_eq!(
        changes_in_body("- e = get(...)", "r = get(a);", "get(a);"),
        ["-r = get(a)"]
    );
    assert_eq!(
        changes_in_body("- get(e1, e2)", "get(a, b);", "get(b);"),
        ["-get(a, b)"]
    );
    assert_eq!(
        changes_in_body("+ get(e)", "get();", "get(a);"),
        ["+get(a)"]
    );
    assert_eq!(
        changes_in_body("- get(e1, e2)", "get(a, b);", "get(a, c);"),
        NONE
    );
    assert_eq!(changes_in_body("- get(...)", "get();", "get(a);"), NONE);
}

#[test]
fn an_optional_nest_finds_each_change_inside_it() {
    let pattern = "probe(...) { <...\n- old(...);\n...> }";
    assert_eq!(
        changes_in_body(pattern, "old(1);\na();\nold(2);", "a();"),
        ["-old(1);", "-old(2);"]
    );
}
