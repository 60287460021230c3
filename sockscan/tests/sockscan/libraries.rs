//! Runs the small programs in `libraries/`, one file of them for each description.
//!
//! They are laid out as in `cases/`. The comment that ends a line gives the side and the verdicts
//! of the connection there, and after each `!` a rule that fires there above low severity.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use prequel_sockscan::{Level, Report};

use crate::cases::{files_of, scan_files};
use crate::{OPENSSL_3, scan};

type Notes = BTreeMap<(String, u32), String>;

/// As JSON spells a variant.
fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}")
        .to_lowercase()
        .replace("cannottell", "cannot-tell")
}

fn found(report: Report) -> Notes {
    let mut notes = Notes::new();
    let mut add = |file, line, note: String| {
        let all: &mut String = notes.entry((file, line)).or_default();
        *all = format!("{all} {note}").trim().to_owned();
    };
    for it in report.connections {
        let checks = [Some(it.chain), it.host_name, Some(it.protocol_floor)];
        let verdicts: Vec<_> = checks.iter().flatten().map(|it| word(it.verdict)).collect();
        add(
            it.file,
            it.line,
            format!("{} {}", word(it.role), verdicts.join(" ")),
        );
    }
    for it in report
        .findings
        .into_iter()
        .filter(|it| it.severity > Level::Low)
    {
        add(it.file, it.line, format!("! {}", it.rule));
    }
    notes
}

fn expected(files: &[(&str, &str)]) -> Notes {
    let mut notes = Notes::new();
    for (name, source) in files {
        for (line, number) in source.lines().zip(1..) {
            if let Some((_, note)) = line.split_once(" // ") {
                notes.insert((name.to_string(), number), note.to_owned());
            }
        }
    }
    notes
}

#[test]
fn every_description_has_cases_and_gives_their_verdicts() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut failures = Vec::new();
    for description in fs::read_dir(root.join("libraries")).unwrap() {
        let name = Path::new(&description.unwrap().file_name()).with_extension("txt");
        let cases = fs::read_to_string(root.join("tests/sockscan/libraries").join(&name)).unwrap();
        for case in cases.split("=== ").skip(1) {
            let files = files_of(case);
            let (found, expected) = (found(scan_files(OPENSSL_3, &files)), expected(&files));
            if found != expected {
                let title = case.lines().next().unwrap();
                failures.push(format!("{name:?}: {title}: {found:?}, not {expected:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn what_could_not_be_judged_is_named() {
    let notes = |source| Vec::from_iter(scan(source).unmodelled.into_iter().map(|it| it.note));
    assert_eq!(
        notes("#include <bearssl.h>\n"),
        ["uses BearSSL, whose TLS connections are not modelled"]
    );
    assert_eq!(
        notes("void f(void) { hand_over(SSL_CTX_new(TLS_method())); }"),
        ["sets up OpenSSL, but no handshake was found"]
    );
    assert_eq!(
        notes("int main(void) { int secure = 0; if (secure) SSL_connect(ssl); }"),
        ["this OpenSSL handshake seems never to run, and was not judged"]
    );
}
