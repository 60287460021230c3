//! Joins each handshake to the connection and the context that it is made on.

use rustc_hash::FxHashSet;

use super::{Calls, Use};
use crate::flow::Event;
use crate::libraries::{Effect, Library, State};
use crate::report::Side;
use crate::vocabulary::has_part;

#[derive(Clone, Copy)]
pub struct Link<'p, 'a> {
    pub calls: &'p Calls<'p, 'a>,
    pub library: &'static Library,
    pub side: Side,
    /// The handshake, or what stands for it where none can be followed.
    pub start: &'p Use<'p, 'a>,
    pub made: Option<&'p Use<'p, 'a>>,
    /// Each context that a connection may come from gives one link.
    pub context: Option<&'p Event<'a>>,
    /// Whether the package makes no other connection that a stray call could be meant for.
    is_alone: bool,
    /// Whether `start` turns a protection off, on a connection that could not be followed.
    pub is_stray: bool,
}

/// How surely a call is on a connection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Possible,
    Likely,
    Sure,
}

pub fn find<'p, 'a>(calls: &'p Calls<'p, 'a>) -> Vec<Link<'p, 'a>> {
    let libraries = calls.program.api.libraries.iter();
    libraries.flat_map(|it| of_library(calls, it)).collect()
}

fn is_one_place<'u, 'p: 'u, 'a: 'p>(mut uses: impl Iterator<Item = &'u Use<'p, 'a>>) -> bool {
    let first = uses.next().map(|it| it.event.site);
    uses.all(|it| Some(it.event.site) == first)
}

fn of_library<'p, 'a>(calls: &'p Calls<'p, 'a>, library: &'static Library) -> Vec<Link<'p, 'a>> {
    let makers = calls.of(library, Effect::MakesConnection);
    let starts = (calls.of(library, Effect::Handshake)).chain(calls.of(library, Effect::TakesSide));
    let is_alone = match makers.clone().next() {
        Some(_) => is_one_place(makers.clone()),
        None => is_one_place(starts.clone()),
    };
    let link = |start, side| Link {
        calls,
        library,
        side,
        start,
        made: None,
        context: None,
        is_alone,
        is_stray: false,
    };
    let strays = starts
        .clone()
        .filter(|it| !it.is_followed() && !it.call.only_if_followed);
    let (mut links, mut covered) = (Vec::new(), FxHashSet::default());
    for made in makers {
        let is_on_it = |it: &&Use| it.connections.iter().any(|it| it.id == made.event.id);
        let mut own: Vec<_> = starts.clone().filter(is_on_it).collect();
        if own.is_empty() && is_alone {
            own.extend(strays.clone());
        }
        // Some libraries shake hands on the first read or write.
        let is_handed_on = made.event.escapes || made.event.lost;
        // So does a filter in a chain of streams, which also shuts itself down.
        let is_filter = made.call.has(Effect::ShutsDown);
        if own.is_empty()
            && (is_filter || is_handed_on && library.defaults.chain != State::Off)
            && strays.clone().next().is_none()
        {
            own.push(made);
        }
        let attached = calls.of(library, Effect::Attaches).filter(is_on_it);
        let mut contexts: Vec<_> = (attached.chain([made]))
            .flat_map(|it| calls.contexts_given(it))
            .collect();
        contexts.sort_by_key(|it| it.id);
        contexts.dedup_by_key(|it| it.id);
        let unknown = contexts.is_empty().then_some(None);
        for context in contexts.into_iter().map(Some).chain(unknown) {
            for (start, side) in sides(calls, made, context, &own) {
                let fitting = own.iter().filter(|it| it.holds_on(side));
                covered.extend(fitting.map(|it| it.event.site));
                let made = Some(made);
                links.push(Link {
                    made,
                    context,
                    ..link(start, side)
                });
            }
        }
    }
    // A walk that was cut short may have missed settings that a whole one has seen.
    let is_cut = |it: &Link| it.anchors().any(|it| it.is_cut_short);
    let places = |it: &Link| (Vec::from_iter(it.anchors().map(|it| it.site)), it.side);
    let whole: Vec<_> = links.iter().filter(|it| !is_cut(it)).map(places).collect();
    links.retain(|it| !is_cut(it) || !whole.contains(&places(it)));
    let has_handshakes = calls.of(library, Effect::Handshake).next().is_some();
    for start in starts {
        let counts = start.call.has(Effect::Handshake) || !has_handshakes;
        if counts && !start.call.only_if_followed && !covered.contains(&start.event.site) {
            let side = only(start.sides());
            let context = only_context(calls, start, side);
            links.push(Link {
                context,
                ..link(start, side)
            });
        }
    }
    if library.defaults.chain != State::Off {
        let strays = stray_switches(calls, library, &links).into_iter();
        let strays = strays.map(|(start, side)| Link {
            is_stray: true,
            ..link(start, side)
        });
        links.extend(strays);
    }
    links
}

fn only(sides: Vec<Side>) -> Side {
    if let [side] = sides[..] {
        side
    } else {
        Side::Unknown
    }
}

/// The sides that a context's method or arguments allow. Empty if they allow both.
fn sides_of_context(calls: &Calls, library: &Library, context: &Event) -> Vec<Side> {
    let made = calls
        .of(library, Effect::MakesContext)
        .filter(|it| it.event.id == context.id);
    let methods: Vec<_> = calls.methods_of(context).map(Use::sides).collect();
    match methods.iter().any(Vec::is_empty) {
        true => Vec::new(),
        false => made.flat_map(Use::sides).chain(methods.concat()).collect(),
    }
}

/// Each side that a connection takes, with its handshake there.
fn sides<'p, 'a>(
    calls: &Calls,
    made: &Use,
    context: Option<&Event>,
    starts: &[&'p Use<'p, 'a>],
) -> Vec<(&'p Use<'p, 'a>, Side)> {
    let mut fixed = made.sides();
    fixed.extend(
        context
            .iter()
            .flat_map(|it| sides_of_context(calls, made.library, it)),
    );
    if fixed.is_empty() && context.is_none() {
        let contexts = calls.of(made.library, Effect::MakesContext);
        let each: Vec<_> = contexts.map(Use::sides).collect();
        fixed.extend(
            each.first()
                .into_iter()
                .flatten()
                .filter(|side| each.iter().all(|it| it == &[**side])),
        );
    }
    let claimed: Vec<_> = starts.iter().flat_map(|it| it.sides()).collect();
    let takes = |side: &Side| match side {
        Side::Unknown => fixed.is_empty() && claimed.is_empty(),
        _ if fixed.is_empty() => claimed.contains(side),
        _ => fixed.contains(side) && (claimed.is_empty() || claimed.contains(side)),
    };
    let with_start = |side| {
        // Members of one name join the connections of several back ends to each other's handshakes.
        let is_far = |it: &Use| {
            (
                !it.event.shares_entry_with(made.event),
                it.event.site.file != made.event.site.file,
            )
        };
        let named = starts.iter().find(|it| it.sides().contains(&side));
        let either = starts.iter().filter(|it| it.sides().is_empty());
        let first = *named.or(either.min_by_key(|it| is_far(it)))?;
        let mut twins = starts
            .iter()
            .filter(|it| it.event.name == first.event.name && it.sides() == first.sides());
        let own = twins.find(|it| is_far(first).1 && !is_far(it).1);
        Some((own.copied().unwrap_or(first), side))
    };
    let all = [Side::Client, Side::Server, Side::Unknown].into_iter();
    all.filter(takes).filter_map(with_start).collect()
}

/// For a library whose connections are not followed: the one context that fits the side, in the
/// package or else in the handshake's file.
fn only_context<'p, 'a>(calls: &Calls<'p, 'a>, start: &Use, side: Side) -> Option<&'p Event<'a>> {
    let fits = |it: &&Use| {
        let sides = sides_of_context(calls, start.library, it.event);
        start.library.methods && (sides.is_empty() || sides.contains(&side))
    };
    let mut fitting: Vec<_> = calls
        .of(start.library, Effect::MakesContext)
        .filter(fits)
        .collect();
    if !is_one_place(fitting.iter().copied()) {
        fitting.retain(|it| it.event.site.file == start.event.site.file);
    }
    let only = fitting
        .first()
        .filter(|_| is_one_place(fitting.iter().copied()));
    only.map(|it| it.event)
}

/// The calls that may turn off a default, and that no link accounts for.
fn stray_switches<'p, 'a>(
    calls: &'p Calls<'p, 'a>,
    library: &'static Library,
    links: &[Link<'p, 'a>],
) -> Vec<(&'p Use<'p, 'a>, Side)> {
    let all = calls
        .of(library, Effect::Chain)
        .chain(calls.of(library, Effect::HostName));
    let mut switches: Vec<_> = all
        .filter(|it| it.holds_on(Side::Client) && it.call.given.is_none())
        .filter(|it| it.states().iter().any(|&it| it != State::On))
        .collect();
    // A function whose address is taken is also walked alone, with less known of it.
    let called = switches.iter().filter(|it| it.event.stack.len() > 1);
    let called: FxHashSet<_> = called.map(|it| it.event.site).collect();
    switches.retain(|switch| {
        let is_repeat = switch.event.stack.len() == 1 && called.contains(&switch.event.site);
        // A method of the same name only offers the switch to its own callers.
        let mut names = switch
            .event
            .stack
            .iter()
            .map(|&id| calls.program.functions[id].outline.name);
        let is_offered = names.all(|it| it.starts_with(switch.event.name));
        !is_repeat && !is_offered && !links.iter().any(|it| it.is_set_by(switch))
    });
    let side = |switch: &Use| {
        let mut servers = links.iter().filter(|it| it.side == Side::Server).peekable();
        let has_only_servers =
            servers.peek().is_some() && links.iter().all(|it| it.side == Side::Server);
        let is_near_server = servers.any(|it| it.start.event.site.file == switch.event.site.file);
        let contexts = switch.contexts.iter();
        match only(
            contexts
                .flat_map(|it| sides_of_context(calls, library, it))
                .collect(),
        ) {
            Side::Unknown if !is_near_server && !has_only_servers => Side::Client,
            side => side,
        }
    };
    switches.into_iter().map(|it| (it, side(it))).collect()
}

impl<'p, 'a> Link<'p, 'a> {
    /// Stands for the connections that others make from a context of the package.
    pub fn of_context(calls: &'p Calls<'p, 'a>, made: &'p Use<'p, 'a>) -> Self {
        Self {
            calls,
            library: made.library,
            side: Side::Unknown,
            start: made,
            made: None,
            context: Some(made.event),
            is_alone: false,
            is_stray: false,
        }
    }

    /// The calls that every run with this connection makes.
    pub fn anchors(&self) -> impl Iterator<Item = &'p Event<'a>> {
        let start = (!self.is_stray).then_some(self.start.event);
        start
            .into_iter()
            .chain(self.made.map(|it| it.event))
            .chain(self.context)
    }

    pub fn shares_entry(&self, event: &Event) -> bool {
        let mut events = self.anchors().chain([self.start.event]);
        events.any(|it| it.shares_entry_with(event))
    }

    fn is_near(&self, event: &Event) -> bool {
        let is_small = self.calls.program.relevance.is_small && !self.library.methods;
        is_small || self.anchors().any(|it| it.site.file == event.site.file)
    }

    /// Whether the call stands beside a `main`, and the handshake beside another.
    fn is_in_other_program(&self, event: &Event) -> bool {
        let main = |event: &Event| {
            let entry = &self.calls.program.functions[*event.stack.first()?];
            (entry.outline.name == "main" && entry.file.number == event.site.file)
                .then_some(event.site.file)
        };
        main(event)
            .zip(main(self.start.event))
            .is_some_and(|(other, own)| other != own)
    }

    /// A call on something that could not be followed may be on anything.
    pub fn reach(&self, other: &Use) -> Option<Reach> {
        let is_below = self.library.builds_on.as_ref() == Some(&other.library.name);
        if !(std::ptr::eq(other.library, self.library) || (is_below && !other.is_followed())) {
            return None;
        }
        if self.is_in_other_program(other.event) {
            return None;
        }
        if self.is_stray {
            let start = self.start;
            let is_beside =
                other.event.stack == start.event.stack && other.subject == start.subject;
            return is_beside.then_some(Reach::Sure);
        }
        let made = self.made.map(|it| it.event);
        let (target, origins) = match other.contexts[..] {
            [] => (made, &other.connections),
            _ => (self.context, &other.contexts),
        };
        match target {
            Some(it) if origins.iter().any(|origin| origin.id == it.id) => Some(Reach::Sure),
            Some(it)
                if !self
                    .calls
                    .trace
                    .may_be(other.event, &other.subject, origins, it) =>
            {
                None
            }
            _ if self.is_alone && (other.is_followed() || self.is_near(other.event)) => {
                Some(Reach::Likely)
            }
            _ if other.is_followed() => Some(Reach::Possible),
            _ if self.shares_entry(other.event)
                || (self.library.methods && self.is_near(other.event)) =>
            {
                Some(Reach::Likely)
            }
            _ => Some(Reach::Possible),
        }
    }

    /// Whether a setting is on something unknown, in code that has no tie to the connection's.
    pub fn is_stranger(&self, setting: &Use) -> bool {
        let program = self.calls.program;
        let names = |from: &Event, to: &Event| {
            let files = from.stack.iter().map(|&id| program.functions[id].file);
            let mut pairs = files.flat_map(|file| to.stack.iter().map(move |&id| (file, id)));
            pairs.any(|(file, id)| file.mentions(program.functions[id].outline.name))
        };
        self.context.is_some()
            && !self.library.methods
            && !setting.is_followed()
            && self.reach(setting) == Some(Reach::Possible)
            && !(self.anchors())
                .any(|it| it.lost || names(it, setting.event) || names(setting.event, it))
    }

    /// The calls with this effect that may be on the connection or its context.
    pub fn uses(&self, effect: Effect) -> impl Iterator<Item = &'p Use<'p, 'a>> {
        self.calls
            .with(effect)
            .filter(|it| self.reach(it).is_some())
    }

    /// Whether a client's connection is made in a function that is named for a server.
    pub fn is_named_for_other_side(&self) -> bool {
        let holder = self.made.and_then(|it| it.event.stack.last());
        holder.is_some_and(|&id| {
            let name = self.calls.program.functions[id].outline.name;
            self.side == Side::Client
                && has_part(name, &["server", "accept"])
                && !has_part(name, &["client", "connect"])
        })
    }

    /// Whether the package makes the library's contexts in one place only.
    pub fn has_one_context(&self) -> bool {
        is_one_place(self.calls.of(self.library, Effect::MakesContext))
    }

    /// Whether the connection and its context are both known to be made in the package.
    pub fn is_whole(&self) -> bool {
        let needs_context = |made: &Use| made.call.context.is_some();
        self.is_stray || self.context.is_some() || self.made.is_some_and(|it| !needs_context(it))
    }

    /// Whether it may have been set up by a program that uses the package.
    pub fn may_come_from_outside(&self) -> bool {
        let makes = |effect| self.calls.of(self.library, effect).next().is_some();
        let is_described = |effect| self.library.calls.iter().any(|it| it.has(effect));
        let needs_context = self.made.is_some()
            || (self.library.calls.iter()).any(|it| it.makes() && it.context.is_some())
            || !is_described(Effect::MakesConnection);
        let root = if needs_context {
            Effect::MakesContext
        } else {
            Effect::MakesConnection
        };
        !self.is_whole() && is_described(root) && !makes(root)
    }
}
