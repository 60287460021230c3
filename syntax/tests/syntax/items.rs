use prequel_syntax::ItemKind::{self, *};
use prequel_syntax::items;

/// Joins the parts with line breaks, and expects those that have a kind back as items.
#[track_caller]
fn splits(parts: &[(Option<ItemKind>, &str)]) {
    for line_break in ["\n", "\r\n"] {
        let parts: Vec<_> = parts
            .iter()
            .map(|(k, text)| (*k, text.replace('\n', line_break)))
            .collect();
        let src = parts
            .iter()
            .map(|part| part.1.as_str())
            .collect::<Vec<_>>()
            .join(line_break);
        let found = items::split(src.as_bytes());
        let found: Vec<_> = found
            .iter()
            .map(|i| (i.kind, src[i.range.clone()].trim_end()))
            .collect();
        let wanted: Vec<_> = parts
            .iter()
            .filter_map(|(k, text)| Some(((*k)?, text.as_str())))
            .collect();
        assert_eq!(found, wanted);
    }
}

#[test]
fn each_kind_is_recognised() {
    splits(&[
        (Some(Include), "#include <a.h>"),
        (Some(Define), "#define A { \\\n 1"),
        (
            Some(Declaration),
            "struct __aligned(8) s { int a; } __packed;",
        ),
        (Some(Declaration), "static int t[] = { f(1), '}' };"),
        (Some(Function), "static struct s *f(void)\n{ /* } */ }"),
        (Some(Function), "__printf(1, 2)\nenum e g(char *f, ...) { }"),
        (Some(MacroCall), "static DEFINE_MUTEX(lock);"),
        (Some(MacroCall), "module_init(f)"),
        (
            Some(MacroCall),
            "MACHINE_START(A, \"a\")\n .init = f,\nMACHINE_END",
        ),
        (Some(Function), "SYSCALL_DEFINE1(close, int, fd)\n{ }"),
    ]);
}

#[test]
fn branches_may_open_the_same_brace_twice() {
    splits(&[
        (None, "#ifdef A"),
        (
            Some(Function),
            "int f(int a) {\n#else\nint f(void) {\n#endif\n}",
        ),
        (
            Some(Function),
            "int g(void) {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }",
        ),
        (Some(Declaration), "int after;"),
    ]);
}

#[test]
fn dead_branches_and_assembly_are_inactive() {
    splits(&[
        (Some(Inactive), "#if 0\nit's { broken"),
        (None, "#endif\n#ifndef __ASSEMBLY__"),
        (Some(Declaration), "int a;"),
        (Some(Inactive), "#else\n.macro m"),
        (None, "#endif"),
    ]);
}

#[test]
fn old_style_definitions_are_whole() {
    splits(&[
        (Some(Declaration), "int before(size);"),
        (Some(Function), "int f(a, b)\nint a;\nint (*b)();\n{ }"),
        (Some(Function), "main(argc)\nint argc;\n{ }"),
    ]);
}

#[test]
fn linkage_blocks_and_namespaces_are_transparent() {
    splits(&[
        (None, "extern \"C\" {\nnamespace a::b {"),
        (Some(Function), "void T::f() const { }"),
        (None, "}\n}"),
        (Some(Declaration), "int a;"),
    ]);
}

#[test]
fn an_unclosed_brace_costs_one_item() {
    splits(&[
        (Some(Function), "int f(void)\n{\n if (a) {\n}"),
        (Some(Function), "int g(void)\n{\n}"),
    ]);
}
