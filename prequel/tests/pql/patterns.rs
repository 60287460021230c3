//! What each form of pattern matches in one file.

use crate::support::{NONE, found, found_in_body, function, matched, rule, sites};

#[test]
fn a_call_is_not_a_prototype_a_definition_or_a_member() {
    assert_eq!(
        found_in_body("get(...)", "x = get(a, b) + get();"),
        ["get(a, b)", "get()"]
    );
    assert_eq!(
        found(
            "get(...)",
            "int get(int a);\nint get(int a) { return 0; }\n#define get(a) a\n"
        ),
        NONE
    );
    assert_eq!(
        found_in_body(
            "get(...)",
            "ops->get(a); /* get(a) */ s = \"get(a)\"; forget(a);"
        ),
        NONE
    );
}

#[test]
fn a_pattern_groups_as_the_code_does() {
    assert_eq!(found_in_body("e1 + e2", "x = a + b * c;"), ["a + b * c"]);
    assert_eq!(found_in_body("a + b", "x = a + b * c;"), NONE);
    assert_eq!(found_in_body(" *e", "x = a * b; y = *c;"), ["*c"]);
    assert_eq!(
        found_in_body("x = e", "p->x = 1; *x = 2; x = 3;"),
        ["x = 3"]
    );
    assert_eq!(found_in_body("get(e);", "x = get(a); get(b);"), ["get(b);"]);
}

#[test]
fn a_metavariable_stands_for_the_same_code_each_time() {
    assert_eq!(
        found_in_body("set(e, e)", "set(a->b, a -> b); set(a, b);"),
        ["set(a->b, a -> b)"]
    );
}

#[test]
fn an_assignment_matches_an_initialised_declaration() {
    assert_eq!(
        found_in_body("e = get(...);", "struct s *x = get(1);"),
        ["x = get(1);"]
    );
}

#[test]
fn a_bare_name_is_neither_a_member_nor_a_tag() {
    assert_eq!(
        found(
            "dev",
            "struct dev x; int f(void) { return a->dev + b.dev; }"
        ),
        NONE
    );
    assert_eq!(
        found("__devinit", "static int __devinit f(void) { return 0; }"),
        ["__devinit"]
    );
    assert_eq!(
        found("CONFIG_PM", "#ifdef CONFIG_PM\nint x;\n#endif\n"),
        ["CONFIG_PM"]
    );
    assert_eq!(
        found(
            "struct dev",
            "struct dev { int a; }; int dev; struct dev *g(void);"
        )
        .len(),
        2
    );
    assert_eq!(found("u8", "u8 x = (u8)1;").len(), 2);
}

#[test]
fn dots_stand_for_any_arguments() {
    assert_eq!(
        found_in_body("get(..., 0)", "get(0); get(a, 0); get(0, a);"),
        ["get(0)", "get(a, 0)"]
    );
    assert_eq!(
        found_in_body("get(e, ...)", "get(); get(g(a, b));"),
        ["get(g(a, b))"]
    );
    assert_eq!(
        found_in_body("get(e1, e2)", "get(a); get(a, b); get(a, b, c);"),
        ["get(a, b)"]
    );
}

#[test]
fn a_list_can_have_a_length() {
    let body = function("get(a); get(a, b); get(a, b, c);");
    assert_eq!(
        matched("@@ expression list[2] es; @@ get(es)", &body),
        ["get(a, b)"]
    );
    assert_eq!(
        matched("@@ expression list[0] es; @@ get(es, a)", &body),
        ["get(a)"]
    );
    let named = sites("@@ expression list[n] es; @@ get(es, c)", "", &body);
    assert_eq!(
        (&*named[0].bindings["n"], &*named[0].bindings["es"]),
        ("2", "a, b")
    );
}

#[test]
fn a_function_matches_with_or_without_its_type() {
    let src = "static const char * __init name(struct device *dev, int n) { return 0; }";
    assert_eq!(found("name(...) { ... }", src).len(), 1);
    assert_eq!(found("name(p) { ... }", src), NONE);
    assert_eq!(found("int name(...) { ... }", src), NONE);
    let bound = &sites(&rule("T f(struct device *i, ps) { ... }"), "", src)[0].bindings;
    assert_eq!(
        [&bound["T"], &bound["f"], &bound["i"], &bound["ps"]],
        ["const char *", "name", "dev", "int n"]
    );
    assert_eq!(found("f(p) { ... }", "int g(void) { return 0; }"), NONE);
    assert_eq!(found("int g(void);", "int g(void);").len(), 1);
}

#[test]
fn designators_match_in_any_order_among_others() {
    let src = "static const struct ops o __initdata = { .a = 1, .b = x, .c = { .d = 2 } };";
    assert_eq!(found("struct ops i = { .b = e, .a = 1, };", src).len(), 1);
    assert_eq!(
        found("struct ops i = { ..., .c = { .d = e }, ... };", src).len(),
        1
    );
    assert_eq!(found("struct ops i = { .d = e, };", src), NONE);
    assert_eq!(found("struct other i = { .a = e, };", src), NONE);
    assert_eq!(found(".d = e,", src), [".d = 2"]);
}

#[test]
fn a_table_matches_by_one_element() {
    let pattern = "struct id i[...] = {..., { .name = e, }, ...,};";
    assert_eq!(
        found(
            pattern,
            "struct id t[] = { { .n = 1 }, { .name = a }, [4] = { .name = b }, {} };"
        )
        .len(),
        2
    );
    assert_eq!(
        found(pattern, "struct id t[N + 1] = { { .name = a } };").len(),
        1
    );
    assert_eq!(found(pattern, "struct id t = { .name = a };"), NONE);
}

#[test]
fn a_nest_finds_an_expression_at_any_depth() {
    assert_eq!(
        found_in_body("e = <+... get(...) ...+>", "x = 1 + f(get(a)); y = 2;"),
        ["x = 1 + f(get(a))"]
    );
    assert_eq!(
        found_in_body("<+... e->ops ...+> = e2", "a->ops[1].x = 1; b = a->ops;"),
        ["a->ops[1].x = 1"]
    );
    assert_eq!(
        found_in_body("if (<+... err ...+>) S", "if (!err) g(); if (x) err = 1;"),
        ["if (!err) g();"]
    );
    assert_eq!(
        found(
            "f(...) { <+... get(); ...+> }",
            "void a(void) { if (x) { get(); } }\nvoid b(void) {}"
        )
        .len(),
        1
    );
}

#[test]
fn alternatives_come_in_both_spellings() {
    assert_eq!(
        found_in_body(r"\(a\|b\)(\(i\|&i\))", "a(x); b(&y); c(x); a(*z);"),
        ["a(x)", "b(&y)"]
    );
    assert_eq!(
        found_in_body("(\n(\n a()\n|b()\n)\n|\n c()\n)", "a(); b(); c(); d();"),
        ["a()", "b()", "c()"]
    );
    assert_eq!(
        found_in_body(
            "(\n get(e, ...)\n&\n get(..., 0)\n)",
            "get(1, 0); get(1, 2);"
        ),
        ["get(1, 0)"]
    );
    assert_eq!(
        found_in_body("(\n return e;\n&\n err\n)", "return -err; return 0;"),
        ["return -err;"]
    );
}

#[test]
fn constraints_narrow_a_metavariable() {
    let body = function("kmalloc(1); kzalloc(n); kfree(P);");
    assert_eq!(
        matched(r#"@@ identifier f =~ "^k.*alloc$"; @@ f(...)"#, &body),
        ["kmalloc(1)", "kzalloc(n)"]
    );
    assert_eq!(
        matched(r#"@@ identifier f !~ "^k\(m\|z\)"; @@ f(...)"#, &body),
        ["kfree(P)"]
    );
    assert_eq!(
        matched("@@ identifier f != {kmalloc, kfree}; @@ f(...)", &body),
        ["kzalloc(n)"]
    );
    assert_eq!(
        matched("@@ identifier f = {kfree, vfree}; @@ f(...)", &body),
        ["kfree(P)"]
    );
    assert_eq!(
        matched("@@ identifier f; constant C != 1; @@ f(C)", &body),
        ["kfree(P)"]
    );
}

#[test]
fn dots_between_statements_obey_when() {
    let pattern = "lock(e);\n... when != unlock(e)\nreturn ...;";
    assert_eq!(
        found_in_body(pattern, "lock(a); if (x) return -1; unlock(a); return 0;"),
        ["lock(a); if (x) return -1;"]
    );
    assert_eq!(
        found_in_body(pattern, "lock(a); unlock(b); return;").len(),
        1
    );
    assert_eq!(
        found_in_body("a();\n... when any\nb();", "a(); c(); b();").len(),
        1
    );
    assert_eq!(found_in_body("a();\nb();", "a(); c(); b();"), NONE);
    assert_eq!(found_in_body("a(); ... b();", "b(); a();"), NONE);
    assert_eq!(found_in_body("a();\n... when != b()", "a(); b();"), NONE);
    assert_eq!(
        found(
            "f(...) {\n... when != b()\n}",
            "void x(void) { b(); }\nvoid y(void) { a(); }"
        ),
        ["y(void) { a(); }"]
    );
}

#[test]
fn statements_match_whole() {
    assert_eq!(
        found_in_body("if (e) S", "if (a) b(); if (c) d(); else g();"),
        ["if (a) b();"]
    );
    assert_eq!(
        found_in_body("for (...; i < e; ...) S", "for (n = 0; n < 3; n++) g();").len(),
        1
    );
    assert_eq!(
        found_in_body("list_for_each(...) S", "list_for_each(p, h) { g(); }").len(),
        1
    );
    assert_eq!(
        found_in_body("goto i;", "goto out; out: return 0;"),
        ["goto out;"]
    );
}

#[test]
fn directives_and_macro_calls_match_at_top_level() {
    let src = "#include <linux/a.h>\n# include \"b.h\"\n#define N 3\n#define M(x) get(x)\nMODULE_LICENSE(\"GPL\");\nstatic DEFINE_MUTEX(lock);\n";
    assert_eq!(found("#include <linux/a.h>", src), ["#include <linux/a.h>"]);
    assert_eq!(found("#include <linux/...>", src), ["#include <linux/a.h>"]);
    assert_eq!(found("#include \"b.h\"", src).len(), 1);
    assert_eq!(
        found("#include <linux/a.h>\n#include \"b.h\"", src).len(),
        1
    );
    assert_eq!(found("#define N", src), ["#define N"]);
    assert_eq!(found("#define i C", src), ["#define N 3"]);
    assert_eq!(found("#define M(...) ...", src), ["#define M(x) get(x)"]);
    assert_eq!(found("get(e)", src), ["get(x)"]);
    assert_eq!(found("MODULE_LICENSE(...);", src).len(), 1);
    assert_eq!(found("DEFINE_MUTEX(i)", src).len(), 1);
}

#[test]
fn a_struct_matches_by_one_member() {
    let src = "struct ops { int a; void (*probe)(int); char *name; };";
    assert_eq!(found("struct ops { ... T name; ... };", src).len(), 1);
    assert_eq!(
        found("struct ops { ... T (*probe)(...); ... };", src).len(),
        1
    );
    assert_eq!(found("struct ops { ... int name; ... };", src), NONE);
}

#[test]
fn a_type_can_be_a_macros_argument() {
    let body = "x = container_of(w, struct priv, work);";
    assert_eq!(
        found_in_body("container_of(e, struct priv, work)", body).len(),
        1
    );
    assert_eq!(found_in_body("container_of(e, T, i)", body).len(), 1);
    assert_eq!(
        found_in_body("sizeof(T)", "n = sizeof(struct s *);").len(),
        1
    );
}

#[test]
fn both_branches_of_a_conditional_are_searched() {
    let body = "#ifdef A\nif (a->x) {\n#else\nif (b->x) {\n#endif\ng();\n}";
    assert_eq!(found_in_body("e->x", body), ["a->x", "b->x"]);
    assert_eq!(
        found_in_body("get(e1, e2)", "get(a,\n#ifdef A\nb\n#endif\n);").len(),
        1
    );
}

#[test]
fn a_member_may_share_its_name_with_an_expression() {
    assert_eq!(
        found_in_body("get(e->e)", "get(a->e); get(a->a);"),
        ["get(a->e)"]
    );
}

#[test]
fn only_a_macro_takes_a_type_for_an_expression() {
    assert_eq!(
        found_in_body("sizeof(e)", "n = sizeof(*p) + sizeof(struct s);"),
        ["sizeof(*p)"]
    );
}
