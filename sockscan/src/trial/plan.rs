//! Chooses the functions to run for one connection, from the calls that the trace has found.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Event, Hop};
use crate::libraries::{Effect, State, When};
use crate::program::FunctionId;
use crate::report::Side;
use crate::source::Site;
use crate::tls::{Link, Reach, Use};
use crate::tree::{Expr, Stmt, Token};
use crate::vocabulary::{has_part, is_named_as_option};

/// In lexemes. If the functions from the entry points down come to more, the trial starts lower.
const WHOLE_SIZE: usize = 12_000;
/// How many callers of a call's function are then taken in.
const NEAR_CALLERS: usize = 2;
/// The largest function that is taken in only to see whether it heeds a check.
const HEEDER_SIZE: usize = 1200;
const MAX_APART: usize = 6;

pub const SETTINGS: [Effect; 8] = [
    Effect::Chain,
    Effect::HostName,
    Effect::AsksCertificate,
    Effect::NeedsCertificate,
    Effect::VerifyCallback,
    Effect::SharedKey,
    Effect::Pins,
    Effect::Forgives,
];
pub const CHECKS: [Effect; 6] = [
    Effect::ChecksChain,
    Effect::ChecksCertificate,
    Effect::ChecksName,
    Effect::ReadsName,
    Effect::ChecksPin,
    Effect::Fingerprint,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// From the entry points, and for exactly the callers that the connection has.
    Whole,
    /// From the nearest callers.
    Near,
    /// From the lowest function that leads to all its calls.
    Narrow,
    /// The same, and without insisting that the objects are seen to be made.
    Loose,
    /// From each function that makes one of its objects, and from the lowest that has its checks.
    Own,
}

/// All that a narrow trial depends on.
pub type Key = (Vec<Site>, Vec<FunctionId>, Side);

#[derive(Clone)]
pub struct Root {
    pub function: FunctionId,
    /// Whether it runs only if a user of the package calls it.
    pub is_by_choice: bool,
}

pub struct Plan<'p, 'a> {
    pub link: &'p Link<'p, 'a>,
    pub scope: Scope,
    /// Those that make the context and the connection, where the last does not.
    pub stages: Vec<Root>,
    pub last: Root,
    /// Other ways to the handshake.
    pub others: Vec<Root>,
    /// Those that only change settings.
    pub apart: Vec<Root>,
    /// Whether no call shakes hands, so that it happens once the last function has returned.
    pub is_deferred: bool,
    /// Whether nothing in the package departs from the library's defaults.
    pub is_needless: bool,
    /// Whether the package calls no other TLS library.
    pub has_one_library: bool,
    pub settings: Vec<&'p Use<'p, 'a>>,
    pub checks: Vec<&'p Use<'p, 'a>>,
    /// The names of the objects that the settings are made on.
    pub subjects: Vec<&'a str>,
    functions: FxHashSet<FunctionId>,
    callees: FxHashMap<Site, Vec<FunctionId>>,
    sites: FxHashSet<Site>,
}

/// The part of an event's path that one trial can follow: from the last function that is called
/// later, by someone else.
fn path_of<'e>(event: &'e Event, scope: Scope) -> &'e [Hop] {
    let start = event.path.iter().rposition(|it| it.is_later).unwrap_or(0);
    let nearest = event.path.len().saturating_sub(NEAR_CALLERS + 1);
    &event.path[if scope == Scope::Whole {
        start
    } else {
        start.max(nearest)
    }..]
}

/// Whether a function is named as `disable_verification` is. A slot for errors is not.
fn is_switch(name: &str) -> bool {
    (is_named_as_option(name) || has_part(name, &["disable"])) && !has_part(name, &["error"])
}

impl<'p, 'a> Plan<'p, 'a> {
    /// None if it would take in too much.
    pub fn of(link: &'p Link<'p, 'a>, scope: Scope) -> Option<Self> {
        let program = link.calls.program;
        let with = |effects: &[Effect]| {
            let mut uses = Vec::from_iter(effects.iter().flat_map(|&it| link.uses(it)));
            uses.retain(|it| it.holds_on(link.side));
            uses.sort_by_key(|it| (it.event.order, std::ptr::from_ref(*it)));
            uses.dedup_by_key(|it| std::ptr::from_ref(*it));
            uses
        };
        let settings = with(&SETTINGS);
        let mut checks = Vec::from_iter(CHECKS.iter().flat_map(|&it| link.calls.with(it)));
        checks.retain(|it| link.reach_of_check(it).is_some());
        let mut handshakes = with(&[Effect::Handshake]);
        handshakes.retain(|it| {
            link.reach(it) == Some(Reach::Sure) && it.call.when == When::Now && !it.call.makes()
        });
        let shakes = |it: &Use| {
            it.call.has(Effect::Handshake) && it.call.when != When::Later && !it.call.makes()
        };
        let nearest = handshakes
            .iter()
            .copied()
            .min_by_key(|it| !it.event.shares_entry_with(link.start.event));
        let start = if shakes(link.start) || link.is_stray {
            link.start
        } else {
            nearest.unwrap_or(link.start)
        };
        let mut plan = Self {
            link,
            scope,
            stages: Vec::new(),
            last: Root {
                function: path_of(start.event, scope).first()?.function,
                is_by_choice: false,
            },
            others: Vec::new(),
            apart: Vec::new(),
            is_deferred: !shakes(start) || link.is_stray,
            is_needless: settings.is_empty() && checks.is_empty(),
            has_one_library: link.calls.has_one_library(),
            subjects: (settings.iter())
                .filter_map(|it| Some(it.event.arguments.get(it.call.subject)?.switch?.name))
                .collect(),
            settings,
            checks,
            functions: FxHashSet::default(),
            callees: FxHashMap::default(),
            sites: FxHashSet::default(),
        };
        if !plan.is_needless {
            plan.choose_roots(start, &handshakes);
        }
        let size: usize = plan
            .functions
            .iter()
            .map(|&it| program.functions[it].code().len())
            .sum();
        (scope != Scope::Whole || size <= WHOLE_SIZE || program.relevance.is_small).then_some(plan)
    }

    fn choose_roots(&mut self, start: &'p Use<'p, 'a>, handshakes: &[&'p Use<'p, 'a>]) {
        let (link, program) = (self.link, self.link.calls.program);
        let anchors = Vec::from_iter(
            link.context
                .into_iter()
                .chain(link.made.map(|it| it.event))
                .chain([link.start.event, start.event]),
        );
        let certain = Vec::from_iter(
            self.settings
                .iter()
                .copied()
                .filter(|it| self.is_certain(it)),
        );
        let near_checks = self
            .checks
            .iter()
            .filter(|it| it.event.shares_entry_with(start.event))
            .map(|it| it.event);
        // An event that lies below another's root is reached from there.
        let tops = Vec::from_iter(
            anchors
                .iter()
                .copied()
                .chain(certain.iter().map(|it| it.event))
                .chain(near_checks),
        );
        let scope = self.scope;
        let root_of = |event: &Event| {
            let own = event.path.len() - path_of(event, scope).len();
            let earliest = event.path.len() - path_of(event, Scope::Whole).len();
            let covers = |other: &&Event| {
                let at = other.path.len() - path_of(other, scope).len();
                (at >= earliest
                    && event.path.get(at).map(|it| it.function)
                        == other.path.get(at).map(|it| it.function))
                .then_some(at)
            };
            let at = tops.iter().filter_map(covers).min().unwrap_or(own).min(own);
            event.path.get(at).map(|it| it.function)
        };
        let near_root_of = root_of;
        let has_checks = !self.checks.is_empty();
        let own_roots = self.own_roots(start.event, &anchors);
        let root_of = |event: &Event| {
            if scope == Scope::Own {
                let mut roots = own_roots.iter().copied();
                let path = path_of(event, Scope::Whole);
                return roots.find(|&root| path.iter().any(|it| it.function == root));
            }
            let near = near_root_of(event)?;
            if matches!(scope, Scope::Whole | Scope::Near) {
                return Some(near);
            }
            let below = |it: &Event| {
                it.stack
                    .iter()
                    .rposition(|&it| it == near)
                    .map(|at| it.stack[at..].to_vec())
            };
            let group = Vec::from_iter(
                tops.iter()
                    .filter(|it| near_root_of(it) == Some(near))
                    .filter_map(|it| Some((it.site, below(it)?))),
            );
            let leader = group
                .iter()
                .find(|it| it.0 == start.event.site)
                .or(group.first())
                .map_or(below(event)?, |it| it.1.clone());
            // A call that has several chains of callers counts by the one nearest to the others.
            let shared = |site| {
                group
                    .iter()
                    .filter(|it| it.0 == site)
                    .map(|it| it.1.iter().zip(&leader).take_while(|(a, b)| a == b).count())
                    .max()
            };
            let mut depth = group
                .iter()
                .filter_map(|it| shared(it.0))
                .min()
                .unwrap_or(leader.len());
            let is_last = group.iter().any(|it| it.0 == start.event.site);
            if is_last
                && has_checks
                && depth > 1
                && program.functions[leader[depth - 2]].code().len() <= HEEDER_SIZE
            {
                depth -= 1;
            }
            leader.get(depth.checked_sub(1)?).copied()
        };
        let root = |function| Root {
            function,
            is_by_choice: false,
        };
        self.last = root_of(start.event).map_or(self.last.clone(), root);
        let mut known = vec![self.last.function];
        let mut is_new = |function: &FunctionId| {
            !known.contains(function) && {
                known.push(*function);
                true
            }
        };
        self.stages = anchors
            .iter()
            .filter_map(|it| root_of(it))
            .filter(&mut is_new)
            .map(root)
            .collect();
        let is_reached = |it: &&&Use| {
            !link.calls.is_in_verify_callback(it)
                && !certain.iter().any(|other| {
                    other.event.site == it.event.site
                        && other.event.stack.len() > it.event.stack.len()
                        && anchors.iter().any(|it| it.shares_entry_with(other.event))
                })
        };
        for setting in certain.iter().filter(is_reached) {
            if let Some(function) =
                root_of(setting.event).filter(|it| self.apart.len() < MAX_APART && is_new(it))
            {
                let is_public = program.relevance.uncalled.contains(&function);
                let is_off =
                    setting.states() == [State::Off] || setting.call.has(Effect::VerifyCallback);
                let is_named = is_switch(program.functions[function].outline.name);
                self.apart.push(Root {
                    function,
                    is_by_choice: if is_off { is_named } else { is_public },
                });
            }
        }
        let elsewhere = handshakes
            .iter()
            .filter(|it| it.event.site != start.event.site && !self.checks.is_empty());
        self.others = elsewhere
            .filter_map(|it| root_of(it.event))
            .filter(&mut is_new)
            .take(2)
            .map(root)
            .collect();
        let helpers = link
            .uses(Effect::GetsCertificate)
            .filter(|_| !self.checks.is_empty());
        let uses = self
            .settings
            .iter()
            .chain(&self.checks)
            .chain(handshakes)
            .copied()
            .chain(helpers);
        for event in Vec::from_iter(uses.map(|it| it.event).chain(anchors)) {
            self.sites.insert(event.site);
            for (at, hop) in event.path.iter().enumerate() {
                self.functions.insert(hop.function);
                if at > 0 && !hop.is_later {
                    self.sites.insert(hop.site);
                    let callees = self.callees.entry(hop.site).or_default();
                    callees.extend((!callees.contains(&hop.function)).then_some(hop.function));
                }
            }
        }
        if self.link.is_stray {
            // Its callers have no say in a call that needs none of their values.
            let holder = start.event.path.last().filter(|_| {
                start.states() == [State::Off] && start.event.path.len() > NEAR_CALLERS + 1
            });
            self.last = holder.map_or(self.last.clone(), |it| root(it.function));
            self.last.is_by_choice = start.states() == [State::Off]
                && is_switch(program.functions[self.last.function].outline.name);
        }
    }

    /// The lowest function that leads to the handshake and its checks, and then those that make
    /// the objects.
    fn own_roots(&self, start: &Event, anchors: &[&Event]) -> Vec<FunctionId> {
        let path = path_of(start, Scope::Whole);
        let checks = self.checks.iter().map(|it| it.event);
        let checks = checks.filter(|it| it.installer.is_none());
        let depth_of = |site| {
            let leads = |hop: &Hop| {
                (checks.clone()).any(|it| it.site == site && it.stack.contains(&hop.function))
            };
            path.iter().rposition(leads)
        };
        let depth = checks.clone().filter_map(|it| depth_of(it.site)).min();
        let lowest = depth.map_or(path.last(), |at| path.get(at));
        let makers = anchors.iter().rev().filter(|it| it.site != start.site);
        (lowest
            .into_iter()
            .chain(makers.filter_map(|it| it.path.last())))
        .map(|it| it.function)
        .collect()
    }

    pub fn key(&self) -> Key {
        let certain = self
            .settings
            .iter()
            .filter(|it| self.is_certain(it))
            .chain(&self.checks)
            .map(|it| it.event);
        let mut sites = Vec::from_iter(certain.map(|it| it.site));
        sites.sort_unstable();
        sites.dedup();
        sites.extend(self.link.anchors().map(|it| it.site));
        let roots = self.stages.iter().chain(&self.apart).chain([&self.last]);
        (sites, roots.map(|it| it.function).collect(), self.link.side)
    }

    /// Whether the trace shows that a setting is this connection's.
    pub fn is_certain(&self, setting: &Use) -> bool {
        let link = self.link;
        let is_of_some_context =
            link.context.is_none() && !setting.contexts.is_empty() && !link.has_one_context();
        !is_of_some_context
            && (link.is_set_by(setting)
                || link.reach(setting) > Some(Reach::Possible) && link.shares_entry(setting.event))
    }

    /// Whether one of its functions is where `setting` is made, on a run that was taken.
    pub fn runs(&self, event: &Event) -> bool {
        let roots = self.stages.iter().chain(&self.apart).chain([&self.last]);
        let mut roots = roots.map(|it| it.function);
        roots.any(|root| {
            path_of(event, Scope::Whole)
                .iter()
                .any(|it| it.function == root)
        })
    }

    pub fn holds(&self, function: FunctionId) -> bool {
        self.functions.contains(&function)
    }

    pub fn callees(&self, site: Site) -> Vec<FunctionId> {
        self.callees.get(&site).cloned().unwrap_or_default()
    }

    /// Whether a statement has one of the plan's calls.
    pub fn is_within(&self, statement: &Stmt) -> bool {
        statement.has_expression(&|it| matches!(it, Expr::Call(callee, _) if callee.site().is_some_and(|it| self.sites.contains(&it))))
    }

    pub fn is_callback(&self, lambda: Site) -> bool {
        let mut callbacks = self
            .link
            .calls
            .with(Effect::VerifyCallback)
            .flat_map(|it| &it.event.callbacks);
        callbacks.any(|it| it.site == lambda)
    }

    pub fn is_library_call(&self, name: &Token<'a>) -> bool {
        let api = &self.link.calls.program.api;
        let is_plain = api.functions.contains(name.text) && !api.general.contains(name.text);
        is_plain || self.link.calls.at(name).next().is_some()
    }
}
