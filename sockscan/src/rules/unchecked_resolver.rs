//! `unchecked-resolver`: a look-up's result is used without a test.

use super::{Fault, Rule, Subject};
use crate::flow::Event;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

const LOOKUPS: Names = &[
    "gethostbyname",
    "gethostbyname2",
    "gethostbyaddr",
    "getaddrinfo",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "unchecked-resolver",
        title: "A look-up's result is used without a test",
        severity: Level::Medium,
        cwe: Some(252),
        what: "The result of gethostbyname, gethostbyaddr or getaddrinfo is read where nothing has \
            tested it, or where a failed test only prints a message.",
        why: "A look-up fails whenever the name is unknown or the name server is away. The program \
            then reads through a null or unset pointer, and crashes.",
        fix: "Test the result, and leave on failure.",
        example: r#"
struct addrinfo *found;
getaddrinfo(host, "443", NULL, &found);
fd = socket(found->ai_family, SOCK_STREAM, 0);
"#,
        instead: r#"
struct addrinfo *found;
if (getaddrinfo(host, "443", NULL, &found) != 0)
    return -1;
fd = socket(found->ai_family, SOCK_STREAM, 0);
"#,
    },
    watches: &[LOOKUPS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |lookup: &Event| {
        let used = lookup.blind_use?;
        let function = subject.program.function_at(lookup.site)?;
        if function.words().any(|it| it == "h_errno") && lookup.tests.is_empty() {
            return None;
        }
        let message = format!(
            "The result of {} is used even when the look-up has failed.",
            lookup.name
        );
        let mut fault = RULE.fault(lookup.site, Level::High, message);
        fault.evidence.push((used, "it is read here"));
        Some(fault)
    };
    subject.trace.calls(LOOKUPS).filter_map(fault).collect()
}
