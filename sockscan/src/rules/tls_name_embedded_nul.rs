//! `tls-name-embedded-nul`: a certificate's name is compared as far as its first NUL.

use super::{Fault, Rule, Subject};
use crate::program::{Definition, WrittenCall};
use crate::report::{Level, Page};
use crate::source::FunctionOutline;
use crate::vocabulary::{Names, has_part};

/// Each gives a name that may hold a NUL: as its result, or through this argument.
const READERS: [(&str, Option<usize>); 4] = [
    ("X509_NAME_get_text_by_NID", Some(2)),
    ("ASN1_STRING_to_UTF8", Some(0)),
    ("ASN1_STRING_data", None),
    ("ASN1_STRING_get0_data", None),
];
const NAMES: Names = &["NID_commonName", "GEN_DNS"];
/// Parts of the names of functions that compare C strings.
const COMPARING: Names = &["strcmp", "strcasecmp", "stricmp", "match"];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-name-embedded-nul",
        title: "A certificate's name is compared as far as its first NUL",
        severity: Level::Medium,
        cwe: Some(158),
        what: "A common name or a DNS name from a certificate that is compared as a C string, in a \
            function that never sets its length beside strlen.",
        why: "A name may hold a NUL. Whoever gets a certificate for bank.example\\0.their.example \
            then passes for bank.example.",
        fix: "Use SSL_set1_host or X509_check_host. Otherwise refuse a name whose strlen differs \
            from its length.",
        example: "
X509_NAME_get_text_by_NID(subject, NID_commonName, name, sizeof name);
if (strcasecmp(name, host) != 0)
    return -1;
",
        instead: "
int length = X509_NAME_get_text_by_NID(subject, NID_commonName, name, sizeof name);
if (length != strlen(name) || strcasecmp(name, host) != 0)
    return -1;
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let program = subject.program;
    let fault = |read: &WrittenCall| {
        let (file, function) = (read.file(), read.function);
        let (_, output) = READERS.iter().find(|it| it.0 == read.name)?;
        let name = match output {
            Some(at) => read.argument(*at).pop()?,
            None => (1..8)
                .map(|back| read.at.saturating_sub(back))
                .take_while(|&at| file.word(at) != ";")
                .find(|&at| file.word(at) == "=")
                .map(|at| file.word(at - 1))?,
        };
        let calls = (read.end()..function.outline.body.end)
            .filter(|&at| file.word(at + 1) == "(" && has_part(file.word(at), COMPARING));
        let mut calls = calls.map(|at| WrittenCall {
            name: file.word(at),
            at,
            ..*read
        });
        // A function that is given a length, a literal or an issuer compares something else.
        let comparison = calls.find(|it| {
            let given = [0, 1].map(|at| it.argument(at));
            given.iter().any(|it| *it == [name])
                && it.argument(2).is_empty()
                && !given.iter().flatten().any(|it| has_part(it, &["issuer"]))
                && !given
                    .iter()
                    .any(|it| it.first().is_none_or(|it| it.starts_with('"')))
        })?;
        let is_of_host = function.words().any(|it| NAMES.contains(&it));
        let fault = RULE.fault(comparison.site(), Level::High, "A name from the certificate is compared as a C string, so all that follows a NUL in it is ignored.");
        (is_of_host && !looks_for_nul(function)).then(|| Fault {
            evidence: vec![(read.site(), "the name is read here")],
            ..fault
        })
    };
    let names = READERS.map(|it| it.0);
    program
        .written_calls_within(&program.relevance.users, &names)
        .iter()
        .filter_map(fault)
        .collect()
}

fn looks_for_nul(function: &Definition<FunctionOutline>) -> bool {
    let file = function.file;
    let mut statements = function.code().split(|it| b";{".contains(&it.symbol));
    statements.any(|statement| {
        let has =
            |wanted: &dyn Fn(&str) -> bool| statement.iter().any(|it| wanted(file.spelling(it)));
        has(&|it| it == "memchr" || has_part(it, &["embedded", "hasnul", "nulbyte", "containsnul"]))
            || has(&|it| it.contains("strlen") || it.contains("strnlen") || it == "'\\0'")
                && has(&|it| matches!(it, "==" | "!=" | "<" | ">"))
    })
}
