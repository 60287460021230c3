//! `x509-result-as-boolean`: a certificate check's error passes for success.

use super::{Fault, Rule, Subject};
use crate::flow::{Event, Test, Value};
use crate::libraries::Effect;
use crate::report::{Level, Page};
use crate::vocabulary::Names;

const CHECKS: Names = &[
    "X509_check_host",
    "X509_check_email",
    "X509_check_ip",
    "X509_check_ip_asc",
    "X509_verify_cert",
];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "x509-result-as-boolean",
        title: "A certificate check's error passes for success",
        severity: Level::High,
        cwe: Some(253),
        what: "The result of X509_check_host, X509_verify_cert or their kin is used as a truth \
            value, or compared only with 0.",
        why: "They return 1 for success, 0 for a mismatch, and a negative number for an error such \
            as a malformed name. As a truth value, the error is success.",
        fix: "Compare the result with 1.",
        example: "
if (!X509_check_host(certificate, host, 0, 0, NULL))
    return -1;
",
        instead: "
if (X509_check_host(certificate, host, 0, 0, NULL) != 1)
    return -1;
",
    },
    watches: &[CHECKS],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    subject
        .trace
        .calls(CHECKS)
        .filter_map(|call| judge(subject, call))
        .collect()
}

fn judge(subject: &Subject, call: &Event) -> Option<Fault> {
    let confuses = |test: &Test| {
        test.operand.is_some() && [-1, -2].map(|it| test.outcome(it)) == [test.outcome(1); 2]
    };
    if !call.tests.iter().all(confuses) {
        return None;
    }
    // OpenSSL takes what a verify callback returns as a truth value.
    let mut callbacks = (subject.calls.with(Effect::VerifyCallback))
        .filter(|it| it.event.name.ends_with("_set_verify"))
        .flat_map(|it| &it.event.callbacks);
    let returned = callbacks.any(|it| it.returns.holds(Value::Result(call.id)));
    let site = call
        .tests
        .first()
        .map(|it| it.site)
        .or(returned.then_some(call.site))?;
    let message = format!(
        "The result of {} is used as a truth value, so a negative error counts as success.",
        call.name
    );
    let fault = RULE.fault(site, Level::High, message);
    Some(fault.citing(
        (site != call.site).then_some(call),
        "the result comes from here",
    ))
}
