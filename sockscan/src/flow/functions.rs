//! Walks the package's own functions and lambdas, within a budget.

use super::calls::Passed;
use super::places::Places;
use super::reactions::is_logger;
use super::{Callback, Frame, Hop, Value, Values, Walker};
use crate::program::FunctionId;
use crate::source::Site;
use crate::tree::{Function, Token, Variable};

const MAX_CALL_DEPTH: usize = 12;
/// A function is walked again until its walks come to this many lexemes, and at least this often.
const WALK_BUDGET: usize = 1500;
const MIN_WALKS: usize = 2;
/// The same, for one that takes or gives sockets, TLS objects or the API's constants.
const WRAPPER_BUDGET: usize = 8000;
/// The largest helper, in lexemes, that is walked for the sake of its result, of a local variable
/// that it may fill in, and of a socket or TLS object that it is given.
const HELPER_SIZES: [usize; 3] = [80, 400, 1200];
/// In a large package, a helper longer than this must also name an address or an API constant.
const ACCESSOR_SIZE: usize = 20;
const MAX_HELPER_DEPTH: usize = 3;

/// What a call wants back or passes in, and so why it may be worth following.
struct Motives {
    result: bool,
    locals: bool,
    handles: bool,
    constants: bool,
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn own_call(
        &mut self,
        id: FunctionId,
        name: &Token<'a>,
        this: &Values<'a>,
        passed: &[Passed<'a>],
        wanted: bool,
    ) -> Values<'a> {
        let definition = &self.program.functions[id];
        let object = definition.outline.class.map(|_| this);
        let arguments = || passed.iter().map(|it| &it.values).chain(object);
        let key = || Vec::from_iter(arguments().cloned());
        let visits = self.visits.entry(id).or_default();
        if !visits.known.is_empty()
            && let Some(result) = visits.known.get(&key())
        {
            return result.clone();
        }
        let given = || arguments().flat_map(Values::iter);
        let find_reference = || definition.header().iter().any(|it| it.symbol == b'&');
        let has_reference = *visits.has_reference.get_or_insert_with(find_reference);
        let motives = Motives {
            result: wanted && !name.text.contains("alloc"),
            locals: has_reference
                || given().any(|it| matches!(it, Value::Address(id) if self.memory.is_local(id))),
            handles: given().any(|it| it.event().is_some()),
            constants: given().any(|it| matches!(it, Value::Name(_) | Value::Function(_))),
        };
        if !self.is_worth_walking(id, &motives) {
            if self.program.relevance.holds(id) && !self.stack.contains(&id) {
                self.trace.cut_short(definition.file.number);
            }
            if motives.handles && !is_logger(name.text) {
                given().for_each(|it| self.trace.lose(it));
            }
            let references = passed
                .iter()
                .filter(|_| has_reference)
                .flat_map(|it| &it.places);
            references.for_each(|&it| self.memory.blur(it));
            return self.external_call(name, passed);
        }
        let result = self.walk(id, name.site, this, Some(passed));
        let visits = self.visits.entry(id).or_default();
        if result.has_handle() {
            visits.gives_handles = true;
        } else if !motives.locals {
            visits.known.insert(key(), result.clone());
        }
        result
    }

    fn is_worth_walking(&self, id: FunctionId, motives: &Motives) -> bool {
        let relevance = &self.program.relevance;
        let size = self.program.functions[id].code().len();
        let (walks, gives_handles) = self
            .visits
            .get(&id)
            .map_or((0, false), |it| (it.count, it.gives_handles));
        let carries_api = motives.handles || motives.constants || gives_handles;
        let budget = if carries_api && relevance.holds(id) {
            WRAPPER_BUDGET
        } else {
            WALK_BUDGET
        };
        let helpers = self
            .stack
            .iter()
            .rev()
            .take_while(|&&it| !relevance.holds(it))
            .count();
        let helps = [motives.result, motives.locals, motives.handles]
            .into_iter()
            .zip(HELPER_SIZES)
            .any(|(motive, limit)| motive && size <= limit);
        let may_matter = || {
            relevance.is_small
                || motives.handles
                || size <= ACCESSOR_SIZE
                || self.program.speaks_of_api(id)
        };
        self.stack.len() < MAX_CALL_DEPTH
            && (relevance.holds(id) || (helpers < MAX_HELPER_DEPTH && helps && may_matter()))
            && (walks < MIN_WALKS || walks * size < budget)
            && !self.stack.contains(&id)
    }

    /// With no `passed`, the arguments are unknown.
    pub(super) fn walk(
        &mut self,
        id: FunctionId,
        site: Site,
        this: &Values<'a>,
        passed: Option<&[Passed<'a>]>,
    ) -> Values<'a> {
        self.visits.entry(id).or_default().count += 1;
        let is_later = std::mem::take(&mut self.is_later);
        let program = self.program;
        let (definition, Some(function)) = (&program.functions[id], program.tree(id)) else {
            return Values::unknown();
        };
        let frame = Frame {
            file: definition.file.number,
            class: definition.outline.class,
            context: self.context(site, definition.site()),
            returns_bool: function.returns_bool,
            initialisers: self.frame.initialisers,
            ..Frame::default()
        };
        let (caller, mark) = (
            std::mem::replace(&mut self.frame, frame),
            self.memory.mark(),
        );
        self.walked += definition.code().len();
        self.stack.push(id);
        self.path.push(Hop {
            site,
            function: id,
            is_later,
        });
        if let Some(type_name) = definition.outline.class {
            self.new_local(
                &Variable {
                    name: "this",
                    type_name,
                    ..Variable::default()
                },
                this.clone(),
            );
        }
        self.bind_parameters(function, passed);
        self.frame.parameters = self.frame.locals.len();
        let before = self.trace.mark();
        self.block(&function.body);
        self.trace.drop_idle_branches(before);
        self.stack.pop();
        self.path.pop();
        self.memory.leave(mark, self.frame.context);
        std::mem::replace(&mut self.frame, caller)
            .returns
            .or_unknown()
    }

    fn bind_parameters(&mut self, function: &Function<'a>, passed: Option<&[Passed<'a>]>) {
        for (position, parameter) in function.parameters.iter().enumerate() {
            let values = match (passed.map(|it| it.get(position)), &parameter.value) {
                (Some(Some(given)), _) if parameter.is_reference && given.places.len() == 1 => {
                    self.frame.locals.push((parameter.name, given.places[0]));
                    continue;
                }
                (Some(Some(given)), _) => given.values.clone(),
                (Some(None), Some(default)) => self.evaluate(default),
                _ => Values::unknown(),
            };
            let id = self.new_local(parameter, values);
            if let Some(&[source]) = passed
                .and_then(|it| it.get(position))
                .map(|it| &it.places[..])
                && !parameter.is_pointer
            {
                self.memory.copy_members(source, id, true);
            }
        }
    }

    /// A lambda is walked where it stands, so that it sees what it captures.
    pub(super) fn lambda(&mut self, site: Site, function: &Function<'a>) -> Values<'a> {
        let (locals, effects) = (self.frame.locals.len(), self.effects);
        let outer = (
            std::mem::take(&mut self.frame.returns),
            std::mem::take(&mut self.frame.returns_bool),
        );
        let own = locals..locals + function.parameters.len();
        let parameters = std::mem::replace(&mut self.frame.lambda_parameters, own);
        self.frame.scope += 1;
        self.maybe(|walker| {
            walker.bind_parameters(function, None);
            walker.block(&function.body);
        });
        self.frame.scope -= 1;
        self.frame.lambda_parameters = parameters;
        self.frame.locals.truncate(locals);
        let returns = std::mem::take(&mut self.frame.returns).or_unknown();
        (self.frame.returns, self.frame.returns_bool) = outer;
        let has_effects = self.effects > effects;
        self.lambdas.insert(
            site,
            Callback {
                name: "this lambda",
                site,
                function: None,
                returns,
                has_effects,
            },
        );
        Value::Lambda(site).into()
    }

    pub(super) fn lambda_result(&mut self, site: Site, passed: &[Passed<'a>]) -> Values<'a> {
        self.hand_over(passed);
        self.lambdas
            .get(&site)
            .map_or_else(Values::unknown, |it| it.returns.clone())
    }

    /// Walks a function that is given to someone else to call, with `data` for every parameter.
    pub(super) fn callback(
        &mut self,
        value: Value<'a>,
        site: Site,
        data: &Values<'a>,
    ) -> Option<Callback<'a>> {
        let id = match value {
            Value::Lambda(site) => return self.lambdas.get(&site).cloned(),
            Value::Function(id)
                if !self.stack.contains(&id) && self.stack.len() < MAX_CALL_DEPTH =>
            {
                id
            }
            _ => return None,
        };
        let given = |_| Passed {
            places: Places::new(),
            values: data.clone(),
            switch: None,
        };
        let passed: Vec<_> = self
            .program
            .tree(id)?
            .parameters
            .iter()
            .map(given)
            .collect();
        let (effects, mut returns) = (self.effects, Values::default());
        self.is_later = true;
        self.maybe(|walker| returns = walker.walk(id, site, data, Some(&passed)));
        self.trace.escape(&returns);
        let function = &self.program.functions[id];
        Some(Callback {
            name: function.outline.name,
            site: function.site(),
            function: Some(id),
            returns,
            has_effects: self.effects > effects,
        })
    }
}
