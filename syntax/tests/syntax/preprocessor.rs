use prequel_syntax::condition::{Macro, evaluate};
use prequel_syntax::includes::{self, Include, SearchPath};
use prequel_syntax::{Version, condition, conditionals};

const KCONFIG: [&str; 7] = [
    "__ARG_PLACEHOLDER_1 0,",
    "__take_second_arg(__ignored, val, ...) val",
    "__is_defined(x) ___is_defined(x)",
    "___is_defined(val) ____is_defined(__ARG_PLACEHOLDER_##val)",
    "____is_defined(arg1_or_junk) __take_second_arg(arg1_or_junk 1, 0)",
    "IS_ENABLED(option) __is_defined(option)",
    "CONFIG_ON 1",
];

fn macros(definitions: &[&str]) -> Vec<Macro> {
    definitions
        .iter()
        .map(|text| Macro::parse(text).unwrap())
        .collect()
}

#[test]
fn an_unknown_name_spoils_only_what_depends_on_it() {
    let conditions = [
        "0 && X",
        "X || 1",
        "X && 1",
        "!defined X",
        "X(1, 2) || 2 > 1",
        "1 ? 3 : X",
    ];
    assert_eq!(
        conditions.map(|text| evaluate(text, &Vec::new())),
        [Some(false), Some(true), None, None, Some(true), Some(true)]
    );
}

#[test]
fn pasting_an_unknown_option_gives_an_unknown_answer() {
    let conditions = [
        "IS_ENABLED(CONFIG_ON)",
        "IS_ENABLED(CONFIG_X)",
        "IS_ENABLED(CONFIG_X) && 0",
    ];
    let answers = conditions.map(|text| evaluate(text, &macros(&KCONFIG)));
    assert_eq!(answers, [Some(true), None, Some(false)]);
}

#[test]
fn a_version_test_may_use_any_operator() {
    let known = condition::version_macros(Version::parse("5.4.290").unwrap());
    let test = "LINUX_VERSION_CODE == KERNEL_VERSION(5, 4, 300) && LINUX_VERSION_CODE < 0x050500";
    assert_eq!(evaluate(test, &known), Some(true));
}

#[test]
fn a_malformed_or_endless_condition_is_unknown() {
    let mut definitions = vec!["B0 1".to_owned()];
    definitions.extend((1..60).map(|n| format!("B{n} B{0} + B{0}", n - 1)));
    let known = macros(&definitions.iter().map(String::as_str).collect::<Vec<_>>());
    let deep = "(".repeat(100_000);
    for text in [
        "", "1 +", "(1", "1 / 0", "1 << 64", "defined", "\"a\"", "B59", &deep,
    ] {
        assert_eq!(evaluate(text, &known), None, "{text:.20}");
    }
}

#[test]
fn a_conditional_has_whole_lines_and_is_closed_by_the_end_of_the_file() {
    let text = "  #ifdef A /* why */\na\n#elif B > \\\n 1\nb\n#else\n#if C\nc\n";
    let found = conditionals::of(text.as_bytes());
    let branches: Vec<_> = (found[0].branches.iter())
        .map(|it| {
            (
                &text[it.directive.clone()],
                it.condition.as_deref(),
                &text[it.body.clone()],
            )
        })
        .collect();
    assert_eq!(
        branches,
        [
            ("  #ifdef A /* why */\n", Some("defined(A)"), "a\n"),
            ("#elif B > \\\n 1\n", Some("B > 1"), "b\n"),
            ("#else\n", None, "#if C\nc\n"),
        ]
    );
    assert_eq!(found[1].end, text.len()..text.len());
}

#[test]
fn a_guard_is_no_condition() {
    let text = b"#ifndef A_H\n#include <a.h>\n#ifdef CONFIG_B\n#include \"b.h\"\n#endif\n\
                 /* #include <no.h> */\n#include <c.h>\n#endif\n";
    let lines = includes::lines(text);
    let lines: Vec<_> = lines
        .iter()
        .map(|it| (&*it.include.name, it.conditional))
        .collect();
    assert_eq!(lines, [("a.h", false), ("b.h", true), ("c.h", false)]);
}

#[test]
fn a_quoted_header_is_looked_for_beside_the_file_first() {
    let files = ["drivers/a.h", "include/a.h", "include/asm-generic/io.h"];
    let find = |written: &str, is_built| {
        let open = |path: &str| files.into_iter().find(|file| *file == path);
        SearchPath::of_kernel("x86", is_built).find(
            &Include::parse(written)?,
            "drivers/net/a.c",
            open,
        )
    };
    assert_eq!(find("\"../a.h\"", true), Some("drivers/a.h"));
    assert_eq!(find("\"a.h\"", true), Some("include/a.h"));
    assert_eq!(find("<asm/io.h>", false), Some("include/asm-generic/io.h"));
    assert_eq!(find("<asm/io.h>", true), None);
}
