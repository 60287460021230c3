//! `obsolete-resolver`: a host is looked up with an obsolete function.

use super::{Fault, Rule, Subject};
use crate::report::{Level, Page};
use crate::vocabulary::Names;

pub(super) const RESOLVERS: Names = &[
    "gethostbyname",
    "gethostbyname2",
    "gethostbyname_r",
    "gethostbyname2_r",
    "gethostbyaddr",
    "gethostbyaddr_r",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "obsolete-resolver",
        title: "A host is looked up with an obsolete function",
        severity: Level::Low,
        cwe: Some(477),
        what: "A call of gethostbyname or gethostbyaddr, or of their 2 and _r forms.",
        why: "POSIX dropped these functions in 2008. They look up one address family at a time, so \
            callers tend to miss IPv6, and the plain forms return static storage that the next \
            look-up overwrites.",
        fix: "Use getaddrinfo for names and getnameinfo for addresses.",
        example: "
struct hostent *entry = gethostbyname(host);
",
        instead: "
struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
int error = getaddrinfo(host, port, &hints, &found);
",
    },
    watches: &[RESOLVERS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let program = subject.program;
    let mut faults = Vec::new();
    for name in program.references(RESOLVERS) {
        let own = program.functions_named(name.text, name.site.file, |_| true);
        if own
            .iter()
            .any(|&id| program.functions[id].file.number == name.site.file)
        {
            continue;
        }
        let successor = if name.text.contains("name") {
            "getaddrinfo"
        } else {
            "getnameinfo"
        };
        // Beside its successor, it is most likely a fallback that no current system compiles.
        let is_fallback = program
            .function_at(name.site)
            .is_some_and(|it| it.words().any(|word| word == successor));
        let confidence = if is_fallback { Level::Low } else { Level::High };
        let message = format!("{} is obsolete; {successor} has replaced it.", name.text);
        let mut fault = RULE.fault(name.written, confidence, message);
        if name.site != name.written {
            fault.evidence.push((name.site, "the macro is used here"));
        }
        faults.push(fault);
    }
    faults
}
