//! The trace's calls of TLS libraries, each with its description and the objects that it acts on.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Argument, Event, Storage, Trace, Value, Values};
use crate::libraries::{Call, Effect, Library, State, Word};
use crate::program::{FunctionId, Program};
use crate::report::Side;
use crate::source::Site;
use crate::tree::Token;

pub struct Use<'p, 'a> {
    pub event: &'p Event<'a>,
    pub library: &'static Library,
    pub call: &'static Call,
    pub subject: Values<'a>,
    /// The calls that made its subject: connections, or failing that contexts.
    pub connections: Vec<&'p Event<'a>>,
    pub contexts: Vec<&'p Event<'a>>,
}

pub struct Calls<'p, 'a> {
    pub program: &'p Program<'a>,
    pub trace: &'p Trace<'a>,
    mentioned: RefCell<FxHashMap<&'static str, bool>>,
    /// Whether what a call fetches is compared, by its place and its function's caller.
    pub(super) compared: RefCell<FxHashMap<(Site, Option<FunctionId>), bool>>,
    /// For each library and protection, the word in the package that may undo it unseen.
    pub(super) hidden_switches: RefCell<FxHashMap<(&'static str, Effect), Option<Site>>>,
    uses: Vec<Use<'p, 'a>>,
    by_effect: FxHashMap<Effect, Vec<usize>>,
    by_site: FxHashMap<Site, Vec<usize>>,
    /// For each library, the names that make connections and those that make contexts.
    makers: FxHashMap<&'static str, [Vec<&'static str>; 2]>,
    /// The places of the calls that are made within a callback of the API.
    pub(super) in_callbacks: FxHashSet<Site>,
}

/// An argument's values, and what it points at: some libraries' objects are passed by address.
fn handles<'a>(event: &Event<'a>, position: usize) -> Values<'a> {
    let mut values = event.argument(position);
    values.unite(&event.member(position, &[""]));
    values
}

impl<'p, 'a> Calls<'p, 'a> {
    pub fn new(program: &'p Program<'a>, trace: &'p Trace<'a>) -> Self {
        let makers = program.api.libraries.iter().map(|&library| {
            let names = [Effect::MakesConnection, Effect::MakesContext].map(|effect| {
                (program.api).names_with(|it, call| it.name == library.name && call.has(effect))
            });
            (library.name.as_str(), names)
        });
        let mut calls = Self {
            program,
            trace,
            mentioned: RefCell::default(),
            compared: RefCell::default(),
            hidden_switches: RefCell::default(),
            uses: Vec::new(),
            by_effect: FxHashMap::default(),
            by_site: FxHashMap::default(),
            makers: makers.collect(),
            in_callbacks: FxHashSet::default(),
        };
        for event in trace.all_calls() {
            for &(library, call) in program.api.described(event.name) {
                if call.fits(event.arguments.iter().map(|it| &it.values)) {
                    calls.add(event, library, call);
                }
            }
        }
        calls
    }

    fn add(&mut self, event: &'p Event<'a>, library: &'static Library, call: &'static Call) {
        let [of_connections, of_contexts] = &self.makers[library.name.as_str()];
        let subject = match event.is(of_connections) || event.is(of_contexts) {
            true => Value::Result(event.id).into(),
            false => handles(event, call.subject),
        };
        let connections = self.origins(event, &subject, of_connections);
        let contexts = match connections[..] {
            [] => self.origins(event, &subject, of_contexts),
            _ => Vec::new(),
        };
        for &effect in &call.does {
            self.by_effect
                .entry(effect)
                .or_default()
                .push(self.uses.len());
        }
        self.by_site
            .entry(event.site)
            .or_default()
            .push(self.uses.len());
        self.in_callbacks
            .extend(event.installer.map(|_| event.site));
        self.uses.push(Use {
            event,
            library,
            call,
            subject,
            connections,
            contexts,
        });
    }

    /// A member or a global holds all that was ever stored in it. Where this very run has made
    /// one of those objects, the call is on that one and not on another run's.
    fn origins(&self, call: &Event, subject: &Values, makers: &[&str]) -> Vec<&'p Event<'a>> {
        let trace = self.trace;
        let mut origins = trace.origins(subject, makers);
        let is_fresh = |it: &&Event| trace.precedes(it, call) && trace.always_before(it, call);
        if origins.len() > 1 && origins.iter().any(is_fresh) {
            origins.retain(|it| it.shares_entry_with(call));
        }
        origins
    }

    pub fn with(&self, effect: Effect) -> impl Iterator<Item = &Use<'p, 'a>> + Clone {
        let positions = self.by_effect.get(&effect).into_iter().flatten();
        positions.map(|&at| &self.uses[at])
    }

    pub(super) fn at_site(&self, site: Site) -> impl Iterator<Item = &Use<'p, 'a>> {
        self.by_site
            .get(&site)
            .into_iter()
            .flatten()
            .map(|&at| &self.uses[at])
    }

    /// The calls that were traced at this name, for each chain of callers.
    pub fn at(&self, name: &Token<'a>) -> impl Iterator<Item = &Use<'p, 'a>> + use<'_, 'p, 'a> {
        let name = *name;
        self.at_site(name.site)
            .filter(move |it| (it.event.name, it.event.written) == (name.text, name.written))
    }

    pub(super) fn is_setting_at(&self, site: Site) -> bool {
        self.at_site(site).any(|it| it.value().is_some())
    }

    pub fn has_one_library(&self) -> bool {
        self.uses
            .iter()
            .all(|it| std::ptr::eq(it.library, self.uses[0].library))
    }

    /// False for a function that an event loop may call again and again.
    pub fn is_called_once(&self, function: FunctionId) -> bool {
        let relevance = &self.program.relevance;
        relevance.uncalled.contains(&function)
            || self.program.functions[function].outline.name == "main"
    }

    pub fn of(
        &self,
        library: &Library,
        effect: Effect,
    ) -> impl Iterator<Item = &Use<'p, 'a>> + Clone {
        self.with(effect)
            .filter(move |it| std::ptr::eq(it.library, library))
    }

    /// The contexts that a call makes a connection from, or attaches to one.
    pub fn contexts_given(&self, given: &Use<'p, 'a>) -> Vec<&'p Event<'a>> {
        let [_, makers] = &self.makers[given.library.name.as_str()];
        let values = given.call.context.map(|at| handles(given.event, at));
        self.origins(given.event, &values.unwrap_or_default(), makers)
    }

    /// The methods that a context is made with.
    pub fn methods_of(&self, context: &Event) -> impl Iterator<Item = &Use<'p, 'a>> {
        let given = context.arguments.iter().flat_map(|it| it.values.events());
        let ids: Vec<_> = given.chain([context.id]).collect();
        self.with(Effect::Method)
            .filter(move |it| ids.contains(&it.event.id))
    }

    pub(super) fn mentions(&self, name: &'static str) -> bool {
        let find = || self.program.first_mention(&[name]).is_some();
        *self.mentioned.borrow_mut().entry(name).or_insert_with(find)
    }

    pub(super) fn description(&self, event: &Event, effect: Effect) -> Option<&'static Call> {
        let described = self.program.api.described(event.name).iter();
        described.map(|&(_, call)| call).find(|it| it.has(effect))
    }
}

impl<'p, 'a> Use<'p, 'a> {
    pub fn is_followed(&self) -> bool {
        !self.connections.is_empty() || !self.contexts.is_empty()
    }

    pub fn holds_on(&self, side: Side) -> bool {
        let side = if side == Side::Unknown {
            Side::Client
        } else {
            side
        };
        self.call.side.is_none_or(|it| it == side)
    }

    /// The sides that it makes a connection take. Empty if it does not say.
    pub fn sides(&self) -> Vec<Side> {
        let is_among = |words: &[Word], at| {
            let values = self.event.argument(at);
            values
                .iter()
                .any(|value| words.iter().any(|it| it.is(value)))
        };
        let takes = |side: &Side| match &self.call.sides {
            Some(it) if *side == Side::Client => is_among(&it.client, it.argument),
            Some(it) => is_among(&it.server, it.argument),
            None if self.call.has(Effect::Method) => {
                (self.event.name).contains(if *side == Side::Client {
                    "client"
                } else {
                    "server"
                })
            }
            None => self.call.side == Some(*side),
        };
        [Side::Client, Side::Server]
            .into_iter()
            .filter(takes)
            .collect()
    }

    /// The argument that holds its value.
    pub fn value(&self) -> Option<&'p Argument<'a>> {
        let arguments = &self.event.arguments;
        let after_option = || {
            Some(
                self.call
                    .option_among(arguments.iter().map(|it| &it.values))?
                    + 1,
            )
        };
        arguments.get(self.call.value.or(self.call.given).or_else(after_option)?)
    }

    /// Each state that it may set. A value that is not known may be either.
    pub fn states(&self) -> Vec<State> {
        let switch = self.value().and_then(|it| it.switch);
        if let Some(state) = self.call.passed_on
            && switch.is_some_and(|it| it.storage == Storage::Parameter)
        {
            return vec![state];
        }
        let Some(argument) = self.value().filter(|_| self.call.to.is_none()) else {
            return vec![self.call.to.unwrap_or(State::On)];
        };
        let is_known = |it: &Value| it.truth().is_some() || self.call.given.is_some();
        let known = argument.values.iter().filter(is_known);
        let mut states: Vec<_> = known.filter_map(|it| self.call.state_for(it)).collect();
        // Flags that are joined with an unknown one keep their meaning; a variable does not.
        let is_variable = argument.switch.is_some_and(|it| it.truth.is_some());
        if !argument.values.iter().all(|it| is_known(&it)) && (is_variable || states != [State::On])
        {
            states.extend([State::On, State::Off]);
        }
        states.sort_unstable_by_key(|&it| it as u8);
        states.dedup();
        states
    }

    pub fn only_turns_off(&self) -> bool {
        self.states() == [State::Off]
    }
}
