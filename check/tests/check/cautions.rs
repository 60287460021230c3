use prequel_check::{Caution, CautionKind, dead_branches, outlook};
use prequel_syntax::Version;

use crate::{Files, driver, kernel};

fn cautions(old: (&str, Files<'_>), new: (&str, Files<'_>), code: &str) -> Vec<Caution> {
    let outlook = outlook(
        &driver(code, &[]),
        &kernel("6.1", old.0, old.1),
        &kernel("6.2", new.0, new.1),
    );
    assert_eq!(outlook.builds, Some(true));
    [outlook.silent, outlook.early].concat()
}

fn kinds(cautions: &[Caution]) -> Vec<(CautionKind, &str)> {
    cautions
        .iter()
        .map(|caution| (caution.kind, &*caution.symbol))
        .collect()
}

#[test]
fn a_tested_option_or_macro_that_the_kernel_lost_is_a_silent_break() {
    let old = (
        "#define FAST 1",
        &[("init/Kconfig", "config OLD\nconfig KEPT\n")][..],
    );
    let code = "#if defined(CONFIG_OLD) || defined(CONFIG_KEPT) || defined(CONFIG_MINE)\n#endif\n#ifdef FAST\nint fast;\n#endif";
    let found = cautions(old, ("", &[("init/Kconfig", "config KEPT\n")]), code);
    assert_eq!(
        kinds(&found),
        [
            (CautionKind::LostOption, "CONFIG_OLD"),
            (CautionKind::LostMacro, "FAST")
        ]
    );
}

#[test]
fn a_test_for_null_is_stale_once_a_function_fails_with_an_error_pointer() {
    let source = |failure| format!("void *get(void) {{ return {failure}; }}\nEXPORT_SYMBOL(get);");
    let (null, error) = (source("NULL"), source("ERR_PTR(-1)"));
    let (old, new) = ([("lib/get.c", &*null)], [("lib/get.c", &*error)]);
    let with = |test| {
        let code = format!("void f(void) {{ void *p = get(); if ({test}) return; }}");
        cautions(
            ("void *get(void);", &old),
            ("void *get(void);", &new),
            &code,
        )
    };
    assert_eq!(kinds(&with("!p")), [(CautionKind::FailureValue, "get")]);
    assert_eq!(with("IS_ERR_OR_NULL(p)"), []);
}

#[test]
fn swapped_parameters_are_a_silent_break_and_renamed_ones_are_not() {
    let with = |new| {
        cautions(
            ("int copy(int to, int from);", &[]),
            (new, &[]),
            "int f(void) { return copy(1, 2); }",
        )
    };
    assert_eq!(
        kinds(&with("int copy(int from, int to);")),
        [(CautionKind::SwappedArguments, "copy")]
    );
    assert_eq!(with("int copy(int target, int from);"), []);
}

#[test]
fn a_deprecated_name_comes_with_its_replacement() {
    let new =
        "int new_get(void);\n/* Do not use in new code. Use new_get() instead. */\nint get(void);";
    let found = cautions(
        ("int get(void);", &[]),
        (new, &[]),
        "int f(void) { return get(); }",
    );
    assert_eq!(kinds(&found), [(CautionKind::Deprecated, "get")]);
    assert_eq!(
        (found[0].replacement.as_deref(), found[0].since.as_deref()),
        (Some("new_get"), Some("6.2"))
    );
}

#[test]
fn a_wrapper_that_its_users_are_leaving_is_an_early_warning() {
    let header = "int take(void);\nstatic inline int get(void) { return take(); }";
    let paths: Vec<_> = (0..12)
        .map(|number| format!("drivers/{number}.c"))
        .collect();
    let users: Vec<_> = paths
        .iter()
        .map(|path| (&**path, "int f(void) { return get(); }"))
        .collect();
    let with = |left: usize| cautions((header, &users), (header, &users[..left]), users[0].1);
    let found = with(3);
    assert_eq!(kinds(&found), [(CautionKind::Declining, "get")]);
    assert_eq!(
        (found[0].replacement.as_deref(), found[0].since.as_deref()),
        (Some("take"), Some("6.1"))
    );
    assert_eq!(with(10), []);
}

#[test]
fn a_floor_kills_only_branches_that_no_later_kernel_takes() {
    let code = "#define SINCE(a, b) (LINUX_VERSION_CODE >= KERNEL_VERSION(a, b, 0))\n\
                #if SINCE(6, 4)\n#elif SINCE(5, 1)\n#else\nold\n#endif\n\
                #if LINUX_VERSION_CODE == KERNEL_VERSION(5, 15, 7)\n#endif\n\
                #if !SINCE(4, 0) || defined(RHEL)\n#endif\n#if 0\n#endif";
    let dead = dead_branches(
        &driver(code, &[]),
        &kernel("6.1", "", &[]),
        Version::parse("5.10").unwrap(),
    );
    let lines: Vec<_> = dead
        .iter()
        .map(|branch| (branch.location.line, branch.last_line))
        .collect();
    assert_eq!(lines, [(5, 6)]);
}
