//! Runs the small programs in `cases/`, one file of them for each rule.
//!
//! `=== name` starts a program and `--- file` one of its files (by default `main.c`). The rule
//! must fire on exactly the lines that end in `// !`.

use std::fs;
use std::path::Path;

use prequel_sockscan::{Report, pages};

use crate::{OPENSSL_1_0_2, OPENSSL_3, scan_for};

fn openssl_for(rule: &str) -> i64 {
    if rule == "tls-no-init" {
        OPENSSL_1_0_2
    } else {
        OPENSSL_3
    }
}

pub fn text_of(rule: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sockscan/cases");
    fs::read_to_string(folder.join(rule).with_extension("txt")).unwrap()
}

pub fn files_of(case: &str) -> Vec<(&str, &str)> {
    let parts = case.split("\n--- ").enumerate().map(|(number, part)| {
        let (name, source) = part.split_once('\n').unwrap_or((part, ""));
        (if number == 0 { "main.c" } else { name }, source)
    });
    parts.filter(|(_, source)| !source.is_empty()).collect()
}

pub fn scan_files(openssl: i64, files: &[(&str, &str)]) -> Report {
    let inputs: Vec<_> = files
        .iter()
        .map(|(name, source)| (*name, source.as_bytes()))
        .collect();
    scan_for(openssl, &inputs)
}

fn fired(rule: &str, files: &[(&str, &str)]) -> Vec<(String, u32)> {
    let findings = scan_files(openssl_for(rule), files).findings.into_iter();
    findings
        .filter(|it| it.rule == rule)
        .map(|it| (it.file, it.line))
        .collect()
}

fn marked(files: &[(&str, &str)]) -> Vec<(String, u32)> {
    let mut places = Vec::new();
    for (name, source) in files {
        let lines = source
            .lines()
            .zip(1..)
            .filter(|(line, _)| line.ends_with("// !"));
        places.extend(lines.map(|(_, number)| (name.to_string(), number)));
    }
    places.sort();
    places
}

#[test]
fn every_rule_fires_on_exactly_the_marked_lines() {
    let mut failures = Vec::new();
    for page in pages() {
        for case in text_of(page.id).split("=== ").skip(1) {
            let files = files_of(case);
            let (found, expected) = (fired(page.id, &files), marked(&files));
            if found != expected {
                let name = case.lines().next().unwrap();
                failures.push(format!("{}: {name}: {found:?}, not {expected:?}", page.id));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn each_page_shows_a_faulty_example_and_a_clean_one() {
    const SETUP: &str = "void f(int fd, SSL *ssl) { struct sockaddr_in local, peer;\n";
    for page in pages() {
        let fires = |code: &str| {
            let socket = if page.id == "udp-multihoming" {
                "fd = socket(AF_INET, SOCK_DGRAM, 0);"
            } else {
                ""
            };
            let program = if code.contains("static") {
                code.to_owned()
            } else {
                format!("{SETUP}{socket}{code}}}")
            };
            !fired(page.id, &[("main.c", &program)]).is_empty()
        };
        assert!(fires(page.example) && !fires(page.instead), "{}", page.id);
    }
}
