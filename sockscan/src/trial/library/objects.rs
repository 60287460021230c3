//! Makes contexts and connections, and tells those on trial from the others.

use super::Made;
use crate::flow::Event;
use crate::libraries::Effect;
use crate::tls::{Reach, Use};
use crate::trial::Trial;
use crate::trial::plan::{SETTINGS, Scope};
use crate::trial::runs::Run;
use crate::trial::values::{Atom, Taint, Value};

impl<'p, 'a> Trial<'p, 'a> {
    /// Gives [`Atom::Zeroed`] if this run makes the connection from another context.
    pub(super) fn make(&mut self, made: Made<'_, 'a>, run: &mut Run<'a>) -> Atom<'a> {
        let (call, link) = (made.call, self.link);
        let is_connection = call.has(Effect::MakesConnection);
        let anchor = if is_connection {
            link.made.map(|it| it.event)
        } else {
            link.context
        };
        let is_other_side = self.side_taken(made).is_some_and(|it| it != self.side());
        let is_anchor = anchor.is_some_and(|it| {
            it.site == made.name.site && (self.plan.scope != Scope::Whole || self.is_reached_as(it))
        });
        let atom = match (is_anchor && !self.is_apart, is_connection) {
            (true, _) if is_other_side && link.side != crate::report::Side::Unknown => {
                return Atom::Zeroed;
            }
            // The trace has not found out which object is the connection's, so any may be.
            (false, _) if anchor.is_none() || self.is_apart || self.plan.scope == Scope::Loose => {
                Atom::POSITIVE
            }
            (false, _) => Atom::Foreign,
            (true, false) => {
                (run.progress.has_context, run.progress.is_made) = (
                    true,
                    run.progress.is_made && link.made.is_some_and(|it| it.call.context.is_none()),
                );
                run.progress.is_closed = false;
                Atom::Context
            }
            (true, true) => {
                let given = call
                    .context
                    .and_then(|at| made.arguments.get(at))
                    .map(|&it| self.meant(run, it).atom);
                let lacks_context =
                    given.is_some() && link.context.is_some() && !run.progress.has_context;
                if (given == Some(Atom::Foreign) || lacks_context)
                    && self.plan.scope != Scope::Loose
                {
                    return Atom::Zeroed;
                }
                (run.progress.is_made, run.progress.is_closed) = (true, false);
                Atom::Connection
            }
        };
        let output = call.output.and_then(|at| made.arguments.get(at));
        if let Some(cell) = output.and_then(|&it| self.target(it)) {
            self.store(run, cell, atom.into());
        }
        atom
    }

    /// Whether the calls that lead here are those that lead to `event`, as far as both are known.
    fn is_reached_as(&self, event: &Event) -> bool {
        let mut pairs = self
            .hops
            .iter()
            .skip(1)
            .rev()
            .zip(event.path.iter().skip(1).rev());
        pairs.all(|(&(site, function), hop)| {
            hop.function == function && (hop.site == site || hop.is_later)
        })
    }

    pub(super) fn traced_uses(&self, made: Made<'_, 'a>) -> Vec<&'p Use<'p, 'a>> {
        let mut uses = Vec::from_iter(
            self.link
                .calls
                .at(made.name)
                .filter(|it| std::ptr::eq(it.call, made.call)),
        );
        if uses.iter().any(|it| self.is_reached_as(it.event)) {
            uses.retain(|it| self.is_reached_as(it.event));
        }
        uses
    }

    /// Whether a call is on the connection. Where the run has lost sight of it, the trace decides.
    pub(super) fn is_own(
        &mut self,
        made: Made<'_, 'a>,
        subject: Value<'a>,
        is_check: bool,
    ) -> bool {
        let link = self.link;
        match subject.atom {
            Atom::Context | Atom::Connection | Atom::Store => true,
            Atom::Foreign => {
                self.record.seen.insert(made.name.site);
                false
            }
            _ if subject.taint >= Taint::Certificate => true,
            _ if made.call.has(Effect::ExplainsError) => true,
            _ => self.traced_uses(made).iter().any(|it| match is_check {
                true => {
                    link.reach_of_check(it) > Some(Reach::Possible)
                        && !(link.reach(it) != Some(Reach::Sure)
                            && made.call.has(Effect::ReadsName)
                            && self.in_callback
                            && self.chain_depth > 0)
                }
                false if SETTINGS.iter().any(|&it| made.call.has(it)) => self.plan.is_certain(it),
                false => {
                    it.event.site == link.start.event.site || link.reach(it) > Some(Reach::Possible)
                }
            }),
        }
    }
}
