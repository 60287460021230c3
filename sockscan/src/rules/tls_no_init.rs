//! `tls-no-init`: OpenSSL is used without being initialised.

use super::{Fault, Rule, Subject};
use crate::report::{Level, Page};
use crate::vocabulary::Names;

const SELF_INITIALISING: i64 = 0x1010_0000;
const CONTEXTS: Names = &["SSL_CTX_new"];
const INITIALISERS: Names = &[
    "SSL_library_init",
    "OpenSSL_add_ssl_algorithms",
    "SSLeay_add_ssl_algorithms",
    "OPENSSL_init_ssl",
    "curl_global_init",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-no-init",
        title: "OpenSSL is used without being initialised",
        severity: Level::Medium,
        cwe: Some(665),
        what: "A package that makes an SSL_CTX and never calls SSL_library_init or one of its \
            aliases. It is reported only when --openssl is below 1.1.0.",
        why: "Before 1.1.0 the library has no ciphers until it is initialised, and SSL_CTX_new \
            fails. Later versions initialise and seed themselves.",
        fix: "Call SSL_library_init once before any other use, or require OpenSSL 1.1.0.",
        example: "
SSL_CTX *context = SSL_CTX_new(SSLv23_method());
",
        instead: "
SSL_library_init();
SSL_CTX *context = SSL_CTX_new(SSLv23_method());
",
    },
    watches: &[INITIALISERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let trace = subject.trace;
    if subject.openssl >= SELF_INITIALISING
        || trace.calls(INITIALISERS).any(|it| !it.in_unused_code)
    {
        return Vec::new();
    }
    // A library may leave it to the program that uses it.
    let is_program = subject.program.has_main();
    let confidence = if is_program {
        Level::High
    } else {
        Level::Medium
    };
    let message = "A context is made, but the package never initialises OpenSSL, as versions before 1.1.0 need.";
    let first = trace.calls(CONTEXTS).min_by_key(|it| it.site);
    Vec::from_iter(first.map(|it| RULE.fault(it.site, confidence, message)))
}
