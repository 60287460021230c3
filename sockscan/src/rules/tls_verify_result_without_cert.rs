//! `tls-verify-result-without-cert`: a verify result is trusted without a certificate.

use super::tls::{
    CERTIFICATES, Connection, MODE_SETTERS, RESULTS, connections, explains_a_failure,
};
use super::{Fault, Rule, Subject};
use crate::flow::Event;
use crate::report::{Level, Page};
use crate::vocabulary::{CONNECTIONS, VERIFY_REQUIRES_CERTIFICATE};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-verify-result-without-cert",
        title: "A verify result is trusted without a certificate",
        severity: Level::Medium,
        cwe: Some(295),
        what: "SSL_get_verify_result is trusted, and nothing checks that the peer presented a \
            certificate. On a client with SSL_VERIFY_PEER only an anonymous cipher suite can \
            exploit that, and the finding is of low severity.",
        why: "With no certificate there is nothing to fail, so the result is X509_V_OK. A client \
            need not send one, nor a server that picks an anonymous cipher suite.",
        fix: "Require SSL_get0_peer_certificate to be non-NULL too; on a server, add \
            SSL_VERIFY_FAIL_IF_NO_PEER_CERT.",
        example: "
if (SSL_get_verify_result(ssl) != X509_V_OK)
    return -1;
",
        instead: "
if (!SSL_get0_peer_certificate(ssl) || SSL_get_verify_result(ssl) != X509_V_OK)
    return -1;
",
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let trace = subject.trace;
    let all = connections(subject);
    let is_trusted =
        |it: &&Event| (it.escapes || !it.tests.is_empty()) && !explains_a_failure(subject, it);
    let faults = trace
        .calls(RESULTS)
        .filter(is_trusted)
        .filter_map(|result| {
            let made = trace.origins(&result.argument(0), CONNECTIONS);
            let on_it = |call: &&Event| {
                made.is_empty()
                    || made
                        .iter()
                        .any(|it| trace.may_act_on(call, it, CONNECTIONS))
            };
            let own: Vec<_> = all
                .iter()
                .filter(|it| made.iter().any(|made| made.id == it.made.id))
                .collect();
            let is_required = match own[..] {
                [] => trace.calls(MODE_SETTERS).any(requires_certificate),
                _ => own
                    .iter()
                    .any(|it| !it.is_client && it.calls(MODE_SETTERS).any(requires_certificate)),
            };
            let is_checked = trace
                .calls(CERTIFICATES)
                .filter(on_it)
                .any(Event::is_heeded);
            (!is_required && !is_checked).then(|| fault(result, &own))
        });
    faults.collect()
}

fn requires_certificate(setter: &Event) -> bool {
    let mode = setter.argument(1);
    mode.numbers()
        .any(|it| it & VERIFY_REQUIRES_CERTIFICATE != 0)
        || mode.numbers().next().is_none()
}

fn fault(result: &Event, connections: &[&Connection]) -> Fault {
    let message = "SSL_get_verify_result gives X509_V_OK when the peer sent no certificate, and nothing checks that it sent one.";
    let guard = connections
        .iter()
        .filter(|it| it.is_client)
        .find_map(|it| it.enforcement());
    let mut fault = RULE.fault(result.site, Level::High, message);
    if guard.is_some() {
        (fault.severity, fault.confidence) = (Level::Low, Level::Low);
    }
    fault.citing(guard, "this guards against all but anonymous cipher suites")
}
