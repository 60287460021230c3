//! `tls-weak-cipher`: a list of ciphers asks for weak ones.

use super::{Fault, Rule, Subject};
use crate::flow::Value;
use crate::libraries::Effect;
use crate::report::{Level, Page};
use crate::tls::{Use, pieces, weak_cipher};

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "tls-weak-cipher",
        title: "A weak cipher is asked for",
        severity: Level::Medium,
        cwe: Some(327),
        what: "A cipher list or priority string that adds null, anonymous, export, RC2, RC4 or DES \
            suites by name, or sets @SECLEVEL=0.",
        why: "Such a suite hides nothing, proves nothing about the peer, or has a known attack. A \
            peer, and sometimes an attacker, can pick it.",
        fix: "Keep the library's default list, or only take suites away from it.",
        example: r#"
SSL_CTX_set_cipher_list(context, "HIGH:RC4-SHA");
"#,
        instead: r#"
SSL_CTX_set_cipher_list(context, "HIGH:!aNULL:!RC4");
"#,
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |call: &Use| {
        let (entry, flaw) = weak_cipher(call.library.ciphers?, &pieces(call))?;
        let is_fixed = matches!(call.value()?.values.agree(Some), Some(Value::Text(_)));
        let confidence = if is_fixed { Level::High } else { Level::Medium };
        let message = format!("The list of ciphers has {entry}, which {flaw}.");
        Some(RULE.fault(call.event.site, confidence, message))
    };
    subject
        .calls
        .with(Effect::Ciphers)
        .filter_map(fault)
        .collect()
}
