//! Requirements R5.1 to R5.3: TLS.

use super::{Judge, Judgement, first_shown};
use crate::report::Verdict;
use crate::rules::tls::connections;
use crate::source::Site;
use crate::vocabulary::{CONTEXTS, Names};

const TLS_DEFAULT_RULES: Names = &[
    "tls-no-verify",
    "tls-no-hostname-check",
    "tls-verify-callback-accepts-all",
];

impl Judge<'_, '_, '_> {
    fn tls_setup(&self) -> Option<Site> {
        self.call(CONTEXTS, |_| true)
            .or(self.call(&["gnutls_init"], |_| true))
    }

    pub(super) fn tls(&self) -> Judgement {
        let handshake = connections(self.subject)
            .first()
            .map(|it| it.handshake.site);
        first_shown(
            [(
                Verdict::Met,
                "It sets up TLS with OpenSSL or GnuTLS.",
                handshake.or(self.tls_setup()),
            )],
            "It does not set up OpenSSL or GnuTLS; it may use another library.",
        )
    }

    pub(super) fn tls_defaults(&self) -> Judgement {
        let all = connections(self.subject);
        let always = all.iter().filter(|it| it.is_client).map(|client| {
            let enforcement = client.enforcement()?;
            let is_fixed = client.is_gnutls()
                || (client.modes().len() == 1 && enforcement.argument(1).truth() == Some(true));
            (is_fixed && self.subject.trace.implies(client.handshake, enforcement))
                .then_some(enforcement.site)
        });
        let verified = always
            .collect::<Option<Vec<_>>>()
            .and_then(|sites| sites.first().copied());
        let old = self.fault(&["tls-old-protocol"]);
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It does not fully verify its peer.",
                    self.fault(TLS_DEFAULT_RULES),
                ),
                (
                    Verdict::CannotTell,
                    "It can allow an old protocol; whether by default does not show.",
                    old,
                ),
                (
                    Verdict::Met,
                    "Its clients always verify the chain, and check the name.",
                    verified,
                ),
            ],
            "It has no TLS client, or verification depends on settings.",
        )
    }

    pub(super) fn tls_initialised(&self) -> Judgement {
        let missing = self.fault(&["tls-no-init"]);
        first_shown(
            [
                (
                    Verdict::NotMet,
                    "It leaves initialising this old OpenSSL to the application.",
                    missing,
                ),
                (
                    Verdict::Met,
                    "It initialises its TLS library, or that version initialises itself.",
                    self.tls_setup(),
                ),
            ],
            "It does not set up OpenSSL or GnuTLS.",
        )
    }
}
