//! Requirements R5.1 to R5.3: TLS.

use super::{Judge, Judgement, first_shown};
use crate::libraries::Effect;
use crate::report::{Level, Protection, Side, Verdict};
use crate::rules::Fault;
use crate::source::Site;
use crate::vocabulary::Names;

const TLS_DEFAULT_RULES: Names = &[
    "tls-no-verify",
    "tls-no-hostname-check",
    "tls-verify-callback-accepts-all",
];

impl Judge<'_, '_, '_> {
    fn tls_setup(&self) -> Option<Site> {
        let calls = self.subject.calls;
        let makers = calls
            .with(Effect::MakesContext)
            .chain(calls.with(Effect::MakesConnection));
        makers.map(|it| it.event.site).next()
    }

    pub(super) fn tls(&self) -> Judgement {
        let handshake = (self.subject.connections.first()).map(|it| it.link.start.event.site);
        first_shown(
            [(
                Verdict::Met,
                "It sets up TLS.",
                handshake.or(self.tls_setup()),
            )],
            "It sets up no TLS library that is modelled; it may use another.",
        )
    }

    pub(super) fn tls_defaults(&self) -> Judgement {
        let clients = (self.subject.connections.iter()).filter(|it| it.link.side == Side::Client);
        let always = clients.map(|it| {
            let mut checks = it.host_name.iter().chain([&it.chain]);
            let site = it.chain.verified_at.unwrap_or(it.link.start.event.site);
            checks
                .all(|it| it.verdict == Protection::Checked)
                .then_some(site)
        });
        let verified = always
            .collect::<Option<Vec<_>>>()
            .and_then(|sites| sites.first().copied());
        let is_old = |it: &&Fault| it.page.id == "tls-old-protocol" && it.severity > Level::Low;
        let old = self.faults.iter().find(is_old).map(|it| it.site);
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
            "It sets up no TLS library that is modelled.",
        )
    }
}
