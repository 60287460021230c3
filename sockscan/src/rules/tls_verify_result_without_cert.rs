//! `tls-verify-result-without-cert`: a verify result is trusted without a certificate.

use super::{Fault, Rule, Subject};
use crate::libraries::Effect;
use crate::report::{Level, Page, Side};
use crate::tls::{Link, Use};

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
        fix: "Require SSL_get0_peer_certificate to be non-NULL too; on a server, set \
            SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT. A server ignores the second flag \
            without the first.",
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
    let calls = subject.calls;
    let results = calls.with(Effect::PassesWithoutCertificate);
    let faults = results
        .filter(|it| calls.is_heeded(it) && (it.event.escapes || !it.event.tests.is_empty()))
        .filter_map(|result| {
            let is_its_own = |it: &&Link| {
                it.made
                    .is_some_and(|made| result.connections.iter().any(|it| it.id == made.event.id))
            };
            let own: Vec<_> = subject
                .connections
                .iter()
                .map(|it| &it.link)
                .filter(is_its_own)
                .collect();
            let is_required = match own[..] {
                [] => calls
                    .with(Effect::NeedsCertificate)
                    .any(|it| !it.only_turns_off()),
                _ => own
                    .iter()
                    .any(|it| it.side != Side::Client && it.may_have(Effect::NeedsCertificate)),
            };
            let is_on_it = |getter: &&Use| {
                let may_be = |it| {
                    subject
                        .trace
                        .may_be(getter.event, &getter.subject, &getter.connections, it)
                };
                result.connections.is_empty() || result.connections.iter().copied().any(may_be)
            };
            let is_checked = (calls
                .of(result.library, Effect::GetsCertificate)
                .filter(is_on_it))
            .any(|it| it.event.is_heeded() || !it.event.tests.is_empty());
            (!is_required && !is_checked).then(|| fault(result, &own))
        });
    faults.collect()
}

fn fault(result: &Use, links: &[&Link]) -> Fault {
    let message = "SSL_get_verify_result gives X509_V_OK when the peer sent no certificate, and nothing checks that it sent one.";
    let clients = links
        .iter()
        .filter(|it| it.side == Side::Client && it.may_have(Effect::Chain));
    let mut modes = clients.flat_map(|it| it.uses(Effect::Chain));
    let guard = modes.find(|it| it.holds_on(Side::Client) && !it.only_turns_off());
    let mut fault = RULE.fault(result.event.site, Level::High, message);
    if guard.is_some() {
        (fault.severity, fault.confidence) = (Level::Low, Level::Low);
    }
    fault.citing(
        guard.map(|it| it.event),
        "this guards against all but anonymous cipher suites",
    )
}
