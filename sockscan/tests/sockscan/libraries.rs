//! Runs the small programs in `libraries/`, one file of them for each description.
//!
//! They are laid out as in `cases/`. The comment that ends a line gives the side and the verdicts
//! of the connection there, and after each `!` a rule that fires there above low severity.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use prequel_sockscan::{Finding, Level, Report};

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

fn wrong_among(cases: &str, padding: &str) -> impl Iterator<Item = String> {
    cases.split("=== ").skip(1).filter_map(move |case| {
        let mut files = files_of(case);
        files.push(("padding.c", padding));
        let (found, expected) = (found(scan_files(OPENSSL_3, &files)), expected(&files));
        let title = case.lines().next()?;
        (found != expected).then(|| format!("{title}: {found:?}, not {expected:?}"))
    })
}

#[test]
fn every_description_has_cases_and_gives_their_verdicts() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut failures = Vec::new();
    for description in fs::read_dir(root.join("libraries")).unwrap() {
        let name = Path::new(&description.unwrap().file_name()).with_extension("txt");
        let cases = fs::read_to_string(root.join("tests/sockscan/libraries").join(&name)).unwrap();
        failures.extend(wrong_among(&cases, "").map(|it| format!("{name:?}: {it}")));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// A large package is not run whole, so its trials take other ways.
#[test]
fn a_large_package_gets_the_verdicts_that_it_can_prove() {
    let padding = "int unrelated;\n".repeat(8000);
    let failures = Vec::from_iter(wrong_among(include_str!("large.txt"), &padding));
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn an_option_that_is_off_is_one_finding_and_cites_its_default() {
    let client = |name| {
        format!(
            "int {name}(struct options *given) {{ CURL *curl = curl_easy_init();
            curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, given->verify);
            return curl_easy_perform(curl); }}"
        )
    };
    let options = "void options_init(struct options *it) {\n it->verify = 0; }";
    let (get, put) = (client("get"), client("put"));
    let files = [("get.c", &*get), ("put.c", &put), ("options.c", options)];
    let mut findings = scan_files(OPENSSL_3, &files).findings;
    findings.retain(|it| it.rule == "tls-no-verify");
    let cited = |it: &Finding| (it.evidence[0].file.clone(), it.evidence[0].line);
    assert_eq!(
        Vec::from_iter(findings.iter().map(cited)),
        [("options.c".into(), 2)]
    );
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
