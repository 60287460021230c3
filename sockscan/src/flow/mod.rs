//! Follows sockets, TLS objects and constants through a package.
//!
//! Each entry function is walked statement by statement, going into the functions that it calls,
//! so that a wrapper is seen afresh for each caller. Local variables are followed in order and
//! along branches; globals and the heap hold all that was ever stored in them. The result is a
//! [`Trace`] of the calls to the watched API.

mod branching;
mod calls;
mod conditions;
mod expressions;
mod functions;
mod handovers;
mod library;
mod memory;
mod places;
mod reactions;
mod statements;
mod switches;
mod trace;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

pub use branching::{Branch, Storage, Switch, Way};
pub use handovers::Handover;
pub use library::CONVERSIONS;
pub use reactions::{PRINTERS, Reaction, is_logger, reaction};
pub use trace::{Argument, Callback, Event, EventId, Hop, Test, Trace};
pub use values::{Value, Values};

use crate::libraries::Library;
use crate::program::{FunctionId, GlobalId, Program};
use crate::source::Site;
use branching::{BranchId, Guard};
use conditions::{Compared, Comparison};
use memory::{Context, Memory, ObjectId};
use places::Meaning;

/// A function may use what another, walked later, stores. Each pass carries that one step further.
const MAX_PASSES: usize = 4;
/// In a large package, passes stop once this many lexemes have been walked, but not before two.
const PASS_BUDGET: usize = 100_000;

pub fn follow<'a>(program: &Program<'a>) -> Trace<'a> {
    let mut walker = Walker::new(program);
    for pass in 1..=MAX_PASSES {
        let known = walker.trace.events.len();
        walker.pass();
        if pass > 1 {
            walker.trace.unsettled = known..walker.trace.events.len();
        }
        if !walker.memory.take_news() || (pass > 1 && walker.walked > PASS_BUDGET) {
            break;
        }
    }
    walker.trace
}

/// The function being walked.
#[derive(Default)]
struct Frame<'a> {
    file: u32,
    class: Option<&'a str>,
    context: Context,
    locals: Vec<(&'a str, ObjectId)>,
    /// How many of the locals are parameters.
    parameters: usize,
    /// Which of them are those of the lambda being walked.
    lambda_parameters: std::ops::Range<usize>,
    scope: u32,
    /// How many globals are waiting for this one's initial value.
    initialisers: u32,
    returns: Values<'a>,
    returns_bool: bool,
}

/// What is remembered of one function's walks, in one pass.
#[derive(Default)]
struct Visits<'a> {
    count: usize,
    /// Whether some walk has returned a socket, a TLS object or an address.
    gives_handles: bool,
    /// Whether a parameter is a reference, once that has been asked.
    has_reference: Option<bool>,
    /// The result for each list of arguments, where another walk would add nothing.
    known: FxHashMap<Vec<Values<'a>>, Values<'a>>,
}

struct Walker<'p, 'a> {
    program: &'p Program<'a>,
    trace: Trace<'a>,
    memory: Memory<'a>,
    frame: Frame<'a>,
    stack: Vec<FunctionId>,
    path: Vec<Hop>,
    /// Whether the next function to be walked is a callback.
    is_later: bool,
    branch: BranchId,
    contexts: FxHashMap<(Context, Site, Site), Context>,
    events: FxHashMap<(Context, &'a str), EventId>,
    visits: FxHashMap<FunctionId, Visits<'a>>,
    lambdas: FxHashMap<Site, Callback<'a>>,
    /// By file, class and name.
    meanings: FxHashMap<(u32, Option<&'a str>, &'a str), Meaning<'a>>,
    callees: FxHashMap<(u32, Option<&'a str>, &'a str), Option<Values<'a>>>,
    comparisons: FxHashMap<Comparison<'a>, Compared<'a>>,
    harmless: FxHashMap<(*const Library, &'a str), bool>,
    initialised: FxHashSet<GlobalId>,
    /// Counts the stores beyond local variables, and the calls that end the program.
    effects: usize,
    in_unused_code: bool,
    /// The API call whose callback is being walked.
    installer: Option<EventId>,
    /// Counts the stores and tests of what the API gave.
    results_handled: usize,
    /// In a large package, the entries that had nothing to do with the API. One walk is enough.
    barren: FxHashSet<FunctionId>,
    /// Lexemes, over all passes.
    walked: usize,
}

impl<'p, 'a> Walker<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            trace: Trace::default(),
            memory: Memory::default(),
            frame: Frame::default(),
            stack: Vec::new(),
            path: Vec::new(),
            is_later: false,
            branch: 0,
            contexts: FxHashMap::default(),
            events: FxHashMap::default(),
            visits: FxHashMap::default(),
            lambdas: FxHashMap::default(),
            meanings: FxHashMap::default(),
            callees: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            harmless: FxHashMap::default(),
            initialised: FxHashSet::default(),
            effects: 0,
            in_unused_code: false,
            installer: None,
            results_handled: 0,
            barren: FxHashSet::default(),
            walked: 0,
        }
    }

    fn pass(&mut self) {
        self.visits.clear();
        self.initialised.clear();
        self.trace.restart();
        let relevance = &self.program.relevance;
        for &id in &relevance.functions {
            if relevance.entries.contains(&id) && !self.barren.contains(&id) {
                self.in_unused_code = relevance.unused.contains(&id);
                self.enter(id);
            }
        }
        for &id in &relevance.functions {
            let visits = self.visits.get(&id);
            if visits.is_none_or(|it| it.count == 0) && !self.barren.contains(&id) {
                // All the calls of this one are in arms that constants have ruled out.
                self.in_unused_code =
                    visits.is_none() && self.program.functions[id].outline.is_static;
                self.enter(id);
            }
        }
    }

    /// Walks a function whose callers are not known.
    fn enter(&mut self, id: FunctionId) {
        let before = (self.trace.clock, self.results_handled);
        self.branch = self.trace.open_branch(0, Guard::default());
        let result = self.walk(
            id,
            self.program.functions[id].site(),
            &Values::unknown(),
            None,
        );
        self.trace.escape(&result);
        self.memory.forget_history();
        self.trace.recent.clear();
        let relevance = &self.program.relevance;
        if before == (self.trace.clock, self.results_handled)
            && !relevance.is_small
            && relevance.users.binary_search(&id).is_err()
        {
            self.barren.insert(id);
        }
    }

    fn is_c(&self) -> bool {
        self.program.files[self.frame.file as usize].is_c()
    }

    /// Names a call by the whole chain of calls that leads to it.
    fn context(&mut self, site: Site, detail: Site) -> Context {
        let next = self.contexts.len() as Context + 1;
        *self
            .contexts
            .entry((self.frame.context, site, detail))
            .or_insert(next)
    }
}
