use std::fmt::Write;
use std::process::Command;

use prequel_syntax::Version;

use crate::{driver, kernel, live};

#[test]
fn a_drivers_own_version_macro_and_a_kernels_macro_decide_branches() {
    let code = "#include <linux/t.h>\n#include \"compat.h\"\n#if SINCE(6, 2)\nnew\n#elif defined(from_timer)\nold\n#else\nolder\n#endif\n";
    let compat = "#define SINCE(a, b) (LINUX_VERSION_CODE >= KERNEL_VERSION(a, b, 0))\n";
    let driver = driver(&[("a.c", code), ("compat.h", compat), ("unused.h", "")]);
    let on = |name, header| {
        live(
            &driver,
            &kernel(name, &[("include/linux/t.h", header)]),
            "a.c",
        )
    };
    assert!(on("6.12", "").ends_with("\" new"));
    assert!(on("6.1", "#define from_timer(x) x\n").ends_with("\" old"));
    assert!(on("6.1", "").ends_with("\" older"));
    let view = driver.view(&kernel("6.12", &[]));
    assert_eq!(view.files(), ["a.c", "compat.h"]);
    assert_eq!(
        view.tested_names("a.c"),
        [(code.find("SINCE").unwrap(), "SINCE".to_owned())]
    );
    assert_eq!(
        view.holds("a.c", "SINCE(6, 2)", Version::parse("6.1")),
        Some(false)
    );
}

#[test]
fn an_option_is_unknown_without_a_configuration() {
    let code = "#ifdef CONFIG_A\n#define N 1\n#define M 1\n#else\n#define N 2\n#endif\n";
    let driver = driver(&[("a.c", code)]);
    let view = driver.view(&kernel("6.1", &[]));
    let answers = ["defined(N)", "N == 1", "defined(M)"].map(|test| view.holds("a.c", test, None));
    assert_eq!(answers, [Some(true), None, None]);
    assert_eq!(view.live("a.c").unwrap(), code.as_bytes());
    let configured = kernel(
        "6.1",
        &[("include/generated/autoconf.h", "#define CONFIG_B 1\n")],
    );
    assert_eq!(live(&driver, &configured, "a.c"), "#define N 2");
}

#[test]
fn a_header_that_may_have_been_read_is_certain_once_it_is_included_again() {
    let kernel = kernel(
        "6.1",
        &[(
            "include/h.h",
            "#ifndef H\n#define H\n#define IN_H 1\n#endif\n",
        )],
    );
    let maybe = "#ifdef CONFIG_A\n#include <h.h>\n#endif\n";
    let view =
        driver(&[("a.c", maybe), ("b.c", &format!("{maybe}#include <h.h>\n"))]).view(&kernel);
    assert_eq!(
        ["a.c", "b.c"].map(|unit| view.holds(unit, "IN_H", None)),
        [None, Some(true)]
    );
}

#[test]
fn a_header_that_units_read_differently_is_undecided() {
    let header = "#ifdef A\na\n#else\nb\n#endif\n";
    let driver = driver(&[
        ("a.c", "#define A\n#include \"h.h\"\n"),
        ("b.c", "#include \"h.h\"\n"),
        ("h.h", header),
    ]);
    assert_eq!(
        live(&driver, &kernel("6.1", &[]), "h.h"),
        "#ifdef A a #else b #endif"
    );
}

#[test]
fn a_missing_header_of_the_drivers_own_leaves_its_options_unknown() {
    let test = "#ifdef HAVE_X\nx\n#endif\n";
    let ending = |include: &str| {
        live(
            &driver(&[("a.c", &format!("#include {include}\n{test}"))]),
            &kernel("6.1", &[]),
            "a.c",
        )
    };
    assert!(ending("\"config.h\"").ends_with("#ifdef HAVE_X x #endif"));
    assert_eq!(ending("<linux/gone.h>"), "#include <linux/gone.h>");
}

#[test]
fn lone_carriage_returns_end_lines_and_a_file_may_include_itself() {
    let driver = driver(&[("a.c", "#include \"a.c\"\r#if 0\rdead\r#endif\rlive\r")]);
    assert_eq!(
        live(&driver, &kernel("6.1", &[]), "a.c"),
        "#include \"a.c\" live"
    );
}

fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
    const OPERATORS: [&str; 13] = [
        "+", "-", "*", "&", "|", "^", "<", ">=", "==", "!=", "&&", "||", ">",
    ];
    let name = random.u8(..4);
    match random.u8(..if depth == 0 { 4 } else { 10 }) {
        0 => format!("{}{}", random.u8(..4), ["", "u", "L"][random.usize(..3)]),
        1 => format!("M{name}"),
        2 => format!("defined(M{name})"),
        3 => format!("JOIN(M, {name})"),
        4 => format!(
            "{}({})",
            ["!", "-", "~"][random.usize(..3)],
            expression(random, depth - 1)
        ),
        5 => format!(
            "TWICE({})",
            expression(random, depth - 1).replace("defined", "")
        ),
        _ => {
            let operator = OPERATORS[random.usize(..OPERATORS.len())];
            format!(
                "{} {operator} {}",
                expression(random, depth - 1),
                expression(random, depth - 1)
            )
        }
    }
}

fn block(random: &mut fastrand::Rng, depth: u32, out: &mut String) {
    for _ in 0..3 {
        let name = random.u8(..4);
        writeln!(out, "line{}", out.len()).unwrap();
        match random.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => writeln!(out, "#undef M{name}").unwrap(),
            1 => writeln!(
                out,
                "#undef M{name}\n#define M{name} M{} + 1",
                random.u8(..4)
            )
            .unwrap(),
            _ => {
                for directive in ["if", "elif"] {
                    writeln!(out, "#{directive} {}", expression(random, 3)).unwrap();
                    block(random, depth - 1, out);
                }
                out.push_str("#else\n");
                block(random, depth - 1, out);
                out.push_str("#endif\n");
            }
        }
    }
}

#[test]
fn random_conditionals_are_decided_as_the_compiler_decides_them() {
    let mut code = "#define JOIN(a, b) a ## b\n#define TWICE(x) ((x) * 2)\n".to_owned();
    let mut random = fastrand::Rng::with_seed(11);
    (0..100).for_each(|_| block(&mut random, 2, &mut code));
    let file = tempfile::NamedTempFile::with_suffix(".c").unwrap();
    std::fs::write(&file, &code).unwrap();
    let compiled = Command::new("cc")
        .args(["-E", "-P", "-w"])
        .arg(file.path())
        .output()
        .unwrap();
    assert!(compiled.status.success());
    let marks = |text: &str| -> Vec<String> {
        text.split_whitespace()
            .filter(|word| word.starts_with("line"))
            .map(str::to_owned)
            .collect()
    };
    let expected = marks(&String::from_utf8(compiled.stdout).unwrap());
    assert!(expected.len() > 1000);
    assert_eq!(
        marks(&live(
            &driver(&[("a.c", &code)]),
            &kernel("6.1", &[]),
            "a.c"
        )),
        expected
    );
}
