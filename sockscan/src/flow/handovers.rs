//! Notes where a TLS object is changed in a way that no description explains.

use super::calls::Passed;
use super::{EventId, Value, Values, Walker, is_logger};
use crate::libraries::{Effect, Library};
use crate::program::FunctionId;
use crate::source::Site;
use crate::tree::{Expr, Token};

pub struct Handover {
    pub site: Site,
    pub library: &'static Library,
    /// The call that made the object. None if it could not be followed, and so may be any.
    pub maker: Option<EventId>,
    pub is_of_context: bool,
    /// The entry that leads to it, and how many calls of the API the pass had made by then.
    pub entry: Option<FunctionId>,
    pub clock: usize,
}

impl<'a> Walker<'_, 'a> {
    /// For a call of something that is neither the package's nor described.
    pub(super) fn note_outside_call(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) {
        if self.trace.makers.is_empty() {
            return;
        }
        let is_function = |it: Value| matches!(it, Value::Function(_) | Value::Lambda(_));
        // What follows a function is for that function, as in `pthread_create`.
        let own = (passed.iter()).take_while(|it| !it.values.iter().any(is_function));
        for (at, argument) in own.enumerate() {
            for handover in self.objects_among(&argument.values, name.site) {
                let library = handover.library;
                let known = self
                    .harmless
                    .entry((std::ptr::from_ref(library), name.text));
                let is_harmless = *known.or_insert_with(|| library.is_left_alone_by(name.text));
                let is_only_shown = || at > 0 && is_logger(name.text);
                if !is_harmless && !is_only_shown() {
                    self.trace.handovers.push(handover);
                }
            }
        }
    }

    /// For a call that takes the name of an option, and was given none that is described.
    pub(super) fn note_options(&mut self, name: &Token<'a>, passed: &[Passed<'a>]) {
        let is_named = |it: &Passed| {
            (it.values.iter()).all(|it| matches!(it, Value::Text(_) | Value::Name(_)))
        };
        // Each name comes before its value, and a list of such pairs ends in a null.
        let mut names = passed
            .iter()
            .take(passed.len().saturating_sub(1))
            .skip(1)
            .step_by(2);
        if names.all(is_named) {
            return;
        }
        let is_selector = |it: &Library| it.trial.selectors.iter().any(|it| it == name.text);
        let mut found = self.objects_among(&passed[0].values, name.site);
        if found.is_empty() && !self.program.api.general.contains(name.text) {
            let libraries = self.program.api.libraries.iter();
            found.extend(libraries.map(|it| self.handover(name.site, it, None)));
        }
        found.retain(|it| it.library.layers().any(is_selector));
        self.trace.handovers.extend(found);
    }

    /// Older versions of the libraries let a program write their members.
    pub(super) fn note_assignment(&mut self, target: &Expr<'a>) {
        let Expr::Member { base, name, .. } = target else {
            return;
        };
        let has_member = |it: &Library| it.trial.members.iter().any(|it| it == name.text);
        if self.program.api.members.contains(name.text) {
            let values = self.read(base).1;
            let mut found = self.objects_among(&values, name.site);
            found.retain(|it| it.library.layers().any(has_member));
            self.trace.handovers.extend(found);
        }
    }

    fn handover(&self, site: Site, library: &'static Library, maker: Option<EventId>) -> Handover {
        Handover {
            site,
            library,
            maker,
            is_of_context: false,
            entry: self.stack.first().copied(),
            clock: self.trace.clock,
        }
    }

    /// The contexts and connections that these values are, or point at.
    fn objects_among(&self, values: &Values<'a>, site: Site) -> Vec<Handover> {
        let mut found = Vec::new();
        let mut note = |value: Value| {
            let Some((id, &(library, call))) = value
                .event()
                .and_then(|id| Some((id, self.trace.makers.get(&id)?)))
            else {
                return;
            };
            // A maker that fills a pointer returns only a status.
            if call.output.is_some() == (value == Value::Output(id)) {
                found.push(Handover {
                    is_of_context: call.has(Effect::MakesContext),
                    ..self.handover(site, library, Some(id))
                });
            }
        };
        values.iter().for_each(&mut note);
        for object in values.addresses() {
            self.memory.load(object).iter().for_each(&mut note);
        }
        found
    }
}
