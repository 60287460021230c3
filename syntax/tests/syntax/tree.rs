use prequel_syntax::{Field, Fragment, Macros, NodeKind, Tree, items};

fn parsed(src: &str) -> Tree {
    let items = items::split(src.as_bytes());
    assert_eq!(items.len(), 1, "{src}");
    Tree::parse(src.as_bytes(), &items[0], Macros::builtin())
}

/// Expects no error, and a node of this kind with exactly this text.
#[track_caller]
fn has(src: &str, kind: &str, text: &str) {
    assert_ne!(NodeKind::named(kind), NodeKind::Other, "{kind}");
    let tree = parsed(src);
    assert!(!tree.has_error(), "{:?}", tree.root());
    let mut nodes = tree
        .nodes()
        .filter(|node| node.kind() == NodeKind::named(kind));
    assert!(
        nodes.any(|node| &src[node.range()] == text),
        "{:?}",
        tree.root()
    );
}

#[track_caller]
fn body_has(statements: &str, kind: &str, text: &str) {
    has(&format!("void f(void)\n{{\n{statements}\n}}"), kind, text);
}

#[test]
fn attributes_are_left_out() {
    let tree = parsed("static int __init __novel f(char __user *p) __acquires(p) { }");
    let leaves: Vec<_> = tree
        .root()
        .leaves()
        .map(|leaf| format!("{leaf:?}"))
        .collect();
    assert_eq!(leaves.join(" "), "static int f ( char * p ) { }");
    has(
        "struct __packed s { u8 a[2] __aligned(2); int :3; } __novel;",
        "struct_specifier",
        "struct __packed s { u8 a[2] __aligned(2); int :3; }",
    );
    body_has("struct s *p __free(kfree) = g();", "call_expression", "g()");
    body_has(
        "x = (__force u32 __iomem *)p;",
        "cast_expression",
        "(__force u32 __iomem *)p",
    );
}

#[test]
fn loop_macros_head_a_statement() {
    body_has(
        "list_for_each(p, h) { g(p); }",
        "iterator_statement",
        "list_for_each(p, h) { g(p); }",
    );
    body_has("walk(p)\n\tg(p);", "iterator_statement", "walk(p)\n\tg(p);");
    body_has("for_each_cpu(c) *p = c;", "assignment_expression", "*p = c");
    body_has("TRACE(p)\ng(p);", "expression_statement", "TRACE(p)");
}

#[test]
fn arguments_need_not_be_expressions() {
    body_has(
        "p = container_of(q, struct s, m);",
        "type_descriptor",
        "struct s",
    );
    body_has("p = va_arg(ap, u8 *);", "type_descriptor", "u8 *");
    body_has("ONCE(int a, b; g(a), 1);", "declaration", "int a, b;");
    body_has("CHECK(a, <, , b);", "identifier", "b");
    body_has(
        "printk(KERN_ERR PFX \"a\" __stringify(b));",
        "call_expression",
        "__stringify(b)",
    );
    has(
        "TRACE_EVENT(e, TP_PROTO(struct s *p), TP_STRUCT(__field(int, a) __field(int, b)));",
        "parameter_declaration",
        "struct s *p",
    );
}

#[test]
fn macros_may_declare() {
    has(
        "static DEFINE_PER_CPU(int, n) = g(1);",
        "macro_declaration",
        "static DEFINE_PER_CPU(int, n) = g(1);",
    );
    has(
        "struct s { DECLARE_BITMAP(b, 8); struct_group(g, int a:1; ); };",
        "field_declaration",
        "int a:1;",
    );
    has(
        "SYSCALL_DEFINE1(close, int, fd) { g(fd); }",
        "call_expression",
        "g(fd)",
    );
    has(
        "MACHINE_START(A, \"a\")\n\t.init = g,\nMACHINE_END",
        "initializer_pair",
        ".init = g",
    );
    has(
        "struct s v = { OPS(a, b)\n .c = 1, };",
        "initializer_pair",
        ".c = 1",
    );
    has("module_init(f)", "call_expression", "module_init(f)");
}

#[test]
fn gnu_extensions_and_old_style_definitions_parse() {
    body_has(
        "typeof(*p) *q = ({ g(); p; }) ?: 0;",
        "call_expression",
        "g()",
    );
    body_has(
        "switch (a) { case 1 ... 3: default: }",
        "number_literal",
        "3",
    );
    body_has(
        "asm volatile(\"a\" : [o] \"=r\"(g(x)) :: \"memory\");",
        "call_expression",
        "g(x)",
    );
    body_has("p = &&out; goto *p; out:", "labeled_statement", "out:");
    has(
        "int f(a, b)\nint a;\nchar *b;\n{ }",
        "declaration",
        "char *b;",
    );
}

#[test]
fn macros_may_stand_for_parts_of_a_construct() {
    body_has(
        "if time_after(a, b) g();",
        "call_expression",
        "time_after(a, b)",
    );
    body_has(
        "FLAGS(f) = { 1 };",
        "macro_declaration",
        "FLAGS(f) = { 1 };",
    );
    body_has("ARRAY_OF(int) a = g();", "init_declarator", "a = g()");
    has(
        "struct s v = { IF_ENABLED(A, (.b = c,)) };",
        "initializer_pair",
        ".b = c",
    );
    has(
        "struct s { int (*read)(char __user *to); };",
        "parameter_declaration",
        "char __user *to",
    );
}

#[test]
fn casts_are_told_from_parentheses() {
    body_has("a = (u32)-b;", "cast_expression", "(u32)-b");
    body_has("a = (b) & c;", "binary_expression", "(b) & c");
    body_has(
        "a = sizeof(int) * 2 -1;",
        "binary_expression",
        "sizeof(int) * 2",
    );
    body_has("a = (handle)(b);", "cast_expression", "(handle)(b)");
    body_has("*p++ = !a->b++;", "update_expression", "p++");
}

#[test]
fn every_branch_of_a_conditional_can_be_read() {
    body_has("#if A\na();\n#else\nb();\n#endif", "call_expression", "b()");
    let src = b"void f(void) {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }";
    let item = &items::split(src)[0];
    let names = |tree: Tree| {
        tree.nodes()
            .filter(|n| n.kind() == NodeKind::Identifier)
            .map(|n| n.text()[0])
            .collect::<Vec<_>>()
    };
    assert!(Tree::parse(src, item, Macros::builtin()).has_unread_branches());
    assert_eq!(names(Tree::parse(src, item, Macros::builtin())), b"fa");
    assert_eq!(
        names(Tree::parse_last_branches(src, item, Macros::builtin())),
        b"fb"
    );
}

#[test]
fn macro_bodies_are_parsed() {
    has(
        "#define A(x) do { g(x, #x, ##y); } \\\n while (0)",
        "call_expression",
        "g(x, #x, ##y)",
    );
    has(
        "#define A(x) { .name = x##_name, }",
        "initializer_pair",
        ".name = x##_name",
    );
    has("#define A(x) .a = x, .b = 2", "initializer_pair", ".b = 2");
    has(
        "#define A(x) static int x##_show(void) { return g(); }",
        "call_expression",
        "g()",
    );
    has(
        "#define each(p) for (p = g(); p; p++)",
        "call_expression",
        "g()",
    );
    body_has(
        "a();\n#define A g(1)\nb();",
        "preproc_def",
        "#define A g(1)",
    );
}

#[test]
fn broken_code_is_an_error_at_its_place() {
    for src in [
        "int f(void) { a = = 1; }",
        "int f(void) { a b c d + 1; }",
        "int f(void) { g(1 2); }",
        "int f(void) { a = 1 }",
        "#define A {",
    ] {
        assert!(parsed(src).has_error(), "{src}");
    }
    let tree = parsed("int f(void) { g(1); a = @; }");
    assert!(tree.error().is_some_and(|offset| offset >= 20));
    assert!(tree.nodes().any(|node| node.text() == b"g(1)"));
}

#[test]
fn nesting_beyond_the_limits_is_an_error() {
    let nested = |depth| format!("int a = {}1{};", "(".repeat(depth), ")".repeat(depth));
    assert!(!parsed(&nested(128)).has_error());
    assert!(parsed(&nested(100_000)).has_error());
    assert!(parsed(&format!("int a = 1{};", " + 1".repeat(20_000))).has_error());
    assert!(parsed(&format!("int {}a;", "*".repeat(20_000))).has_error());
}

#[test]
fn fragments_hang_under_the_root() {
    for (fragment, src, kinds) in [
        (Fragment::Expression, "a + b", vec!["binary_expression"]),
        (
            Fragment::Statements,
            "a(); return;",
            vec!["expression_statement", "return_statement"],
        ),
        (Fragment::Type, "handle", vec!["type_descriptor"]),
        (
            Fragment::Initializers,
            ".a = 1, 2",
            vec!["initializer_pair", "number_literal"],
        ),
        (Fragment::Members, "int a;", vec!["field_declaration"]),
        (
            Fragment::Parameters,
            "int a, u8",
            vec!["parameter_declaration"; 2],
        ),
        (Fragment::Item, "struct s;", vec!["declaration"]),
    ] {
        let tree = Tree::fragment(src.as_bytes(), fragment, Macros::builtin());
        assert!(!tree.has_error(), "{src}");
        assert_eq!(
            tree.root()
                .named_children()
                .map(|node| node.kind())
                .collect::<Vec<_>>(),
            kinds
                .iter()
                .map(|name| NodeKind::named(name))
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn nodes_know_their_place_in_the_file() {
    let src = b"/* \xE9 */\r\nint a;\r\nint f(void)\r\n{\r\n\teach(p) { g(\"\xE9\"); }\r\n}";
    let tree = Tree::parse(src, &items::split(src)[1], Macros::builtin());
    let offset = src.iter().position(|byte| *byte == b'g').unwrap();
    let name = tree.node_at(offset..offset + 1);
    assert_eq!(
        (name.text(), name.line(), name.field_name()),
        (&b"g"[..], 5, Some(Field::Function))
    );
    let iterator = name
        .ancestors()
        .find(|node| node.kind() == NodeKind::IteratorStatement)
        .unwrap();
    assert_eq!(iterator.field(Field::Call).unwrap().text(), b"each(p)");
    assert_eq!(
        iterator.field(Field::Body).unwrap().kind(),
        NodeKind::CompoundStatement
    );
}
