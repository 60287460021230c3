//! Follows calls into the package's own functions, methods and lambdas.

use super::memory::{Object, ObjectId};
use super::places::Places;
use super::{Callback, Frame, Value, Values, Walker};
use crate::program::FunctionId;
use crate::source::{FunctionOutline, Kind, Site};
use crate::tree::{Expr, Function, Token, Variable};

const MAX_CALL_DEPTH: usize = 12;
/// A function is walked again until its walks come to this many lexemes, and at least this often.
const WALK_BUDGET: usize = 12_000;
const MIN_WALKS: usize = 4;
/// The largest helper, in lexemes, that is walked for the sake of its result, of a local variable
/// that it may fill in, and of a socket or TLS object that it is given.
const HELPER_SIZES: [usize; 3] = [80, 400, 1200];
const MAX_HELPER_DEPTH: usize = 3;
const MAX_TARGETS: usize = 6;

/// An argument's values, and the objects that it denotes, for parameters that are references.
pub(super) struct Passed<'a> {
    pub places: Places,
    pub values: Values<'a>,
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn call(
        &mut self,
        callee: &Expr<'a>,
        arguments: &[Expr<'a>],
        wanted: bool,
    ) -> Values<'a> {
        let site = callee.site().unwrap_or_default();
        let mut this = Values::unknown();
        let targets = match callee {
            Expr::Name(name, qualifier) if self.local(name.text).is_none() => {
                this = self.this();
                match self.named_targets(name, *qualifier) {
                    Some(targets) => targets,
                    None if self.is_class(name.text) => return self.create(name, arguments),
                    None if self.program.global_named(name.text, site.file).is_some() => {
                        self.evaluate(callee)
                    }
                    None => Values::default(),
                }
            }
            Expr::Member { base, name, arrow } => {
                let (wholes, class, values) = self.wholes(base, *arrow);
                this = wholes.iter().copied().map(Value::Address).collect();
                let methods = self.methods(name.text, class);
                if methods.is_empty() || (!arrow && values.events().next().is_some()) {
                    let passed = self.pass_all(arguments);
                    if let Some(result) =
                        self.container_method(name.text, &wholes, &values, &passed)
                    {
                        return result;
                    }
                    let pointers: Places = wholes
                        .iter()
                        .map(|&it| self.memory.member(it, name.text, class))
                        .collect();
                    return self.dispatch(&self.load(&pointers), name, &this, &passed, wanted);
                }
                methods
            }
            Expr::Unary("*", pointer) => self.evaluate(pointer),
            _ => self.evaluate(callee),
        };
        let passed = self.pass_all(arguments);
        let name = match callee {
            Expr::Name(name, _) | Expr::Member { name, .. } => *name,
            _ => Token {
                kind: Kind::Other,
                text: "",
                site,
                written: site,
            },
        };
        self.dispatch(&targets, &name, &this, &passed, wanted)
    }

    fn pass_all<'e>(&mut self, arguments: impl IntoIterator<Item = &'e Expr<'a>>) -> Vec<Passed<'a>>
    where
        'a: 'e,
    {
        let pass = |argument| {
            let (places, values) = self.read(argument);
            Passed { places, values }
        };
        arguments.into_iter().map(pass).collect()
    }

    /// A method of the class at hand hides the API; nothing else in the package does.
    fn named_targets(&self, name: &Token<'a>, qualifier: Option<&str>) -> Option<Values<'a>> {
        let among = |wanted: &dyn Fn(&FunctionOutline) -> bool| {
            let found = self
                .program
                .functions_named(name.text, self.frame.file, wanted);
            (!found.is_empty()).then(|| found.into_iter().map(Value::Function).collect())
        };
        let class = qualifier.or(self.frame.class);
        let is_api =
            self.program.watched.contains(name.text) && qualifier.is_none_or(str::is_empty);
        among(&|it| class.is_some() && it.class == class)
            .or_else(|| is_api.then(|| Value::Name(name.text).into()))
            .or_else(|| among(&|it| it.class.is_none() && qualifier != Some("std")))
            .or_else(|| among(&|it| it.class != Some(name.text) && qualifier.is_none()))
    }

    fn methods(&self, name: &str, class: &str) -> Values<'a> {
        let find = |wanted: &dyn Fn(&FunctionOutline) -> bool| {
            self.program.functions_named(name, self.frame.file, wanted)
        };
        let mut found = find(&|it| it.class == Some(class));
        if found.is_empty() {
            found = find(&|it| it.class.is_some());
        }
        found.into_iter().map(Value::Function).collect()
    }

    fn is_class(&self, name: &str) -> bool {
        !self.constructors(name).is_empty()
    }

    fn constructors(&self, class: &str) -> Vec<FunctionId> {
        self.program
            .functions_named(class, self.frame.file, |it| it.class == Some(class))
    }

    /// False if the package has no constructor for `class`.
    pub(super) fn construct(
        &mut self,
        object: ObjectId,
        class: &'a str,
        site: Site,
        arguments: &[&Expr<'a>],
    ) -> bool {
        let constructors: Values = self
            .constructors(class)
            .into_iter()
            .map(Value::Function)
            .collect();
        if !constructors.is_empty() {
            let passed = self.pass_all(arguments.iter().copied());
            let name = Token {
                kind: Kind::Name,
                text: class,
                site,
                written: site,
            };
            self.dispatch(
                &constructors,
                &name,
                &Value::Address(object).into(),
                &passed,
                false,
            );
        }
        !constructors.is_empty()
    }

    pub(super) fn create(&mut self, class: &Token<'a>, arguments: &[Expr<'a>]) -> Values<'a> {
        let object = self.allocate(class);
        self.memory.describe(object, class.text, false, false);
        if !self.construct(object, class.text, class.site, &Vec::from_iter(arguments)) {
            self.pass_all(arguments);
        }
        Value::Address(object).into()
    }

    pub(super) fn allocate(&mut self, call: &Token) -> ObjectId {
        let context = self.context(call.site, call.written);
        self.memory.object(Object::Heap(context))
    }

    fn dispatch(
        &mut self,
        targets: &Values<'a>,
        name: &Token<'a>,
        this: &Values<'a>,
        passed: &[Passed<'a>],
        wanted: bool,
    ) -> Values<'a> {
        let callable =
            |it: &Value| matches!(it, Value::Name(_) | Value::Function(_) | Value::Lambda(_));
        let mut targets: Vec<_> = targets.iter().filter(callable).collect();
        if targets.len() > 1 {
            targets.retain(|&it| self.takes(it, passed.len()));
        }
        if targets.is_empty() || targets.len() > MAX_TARGETS {
            return self.external_call(name, passed);
        }
        let mut results = Values::default();
        for &target in &targets {
            let mut run = |walker: &mut Self| {
                results.unite(&match target {
                    Value::Function(id) => walker.own_call(id, name, this, passed, wanted),
                    Value::Name(text) => walker.api_call(&Token { text, ..*name }, passed),
                    Value::Lambda(site) => walker.lambda_result(site, passed),
                    _ => Values::unknown(),
                });
            };
            if targets.len() == 1 {
                run(self)
            } else {
                self.maybe(run)
            }
        }
        results
    }

    /// Tells overloads apart, as far as the number of arguments can.
    fn takes(&self, target: Value, arguments: usize) -> bool {
        let Value::Function(id) = target else {
            return true;
        };
        let FunctionOutline {
            parameters_at,
            body,
            ..
        } = self.program.functions[id].outline;
        let header = &self.program.functions[id].code()[..body.start - parameters_at];
        arguments <= 1 + header.iter().filter(|it| it.symbol == b',').count()
    }

    fn own_call(
        &mut self,
        id: FunctionId,
        name: &Token<'a>,
        this: &Values<'a>,
        passed: &[Passed<'a>],
        wanted: bool,
    ) -> Values<'a> {
        let mut key: Vec<_> = passed.iter().map(|it| it.values.clone()).collect();
        if self.program.functions[id].outline.class.is_some() {
            key.push(this.clone());
        }
        if let Some(result) = self.visits.entry(id).or_default().known.get(&key) {
            return result.clone();
        }
        let is_local = |object| self.memory.is_local(object);
        let has_reference = || {
            self.program.functions[id]
                .code()
                .iter()
                .take_while(|it| it.symbol != b')')
                .any(|it| it.symbol == b'&')
        };
        let sees_locals = key.iter().any(|it| it.addresses().any(is_local)) || has_reference();
        let sees_handles = key.iter().any(|it| it.events().next().is_some());
        if !self.is_worth_walking(id, [wanted, sees_locals, sees_handles])
            || name.text.contains("alloc") && !self.program.relevance.holds(id)
        {
            key.iter()
                .flat_map(Values::events)
                .for_each(|it| self.trace.events[it].lost = true);
            if has_reference() {
                passed
                    .iter()
                    .flat_map(|it| &it.places)
                    .for_each(|&it| self.memory.blur(it));
            }
            return self.external_call(name, passed);
        }
        let result = self.walk(id, name.site, this, Some(passed));
        if !sees_locals && !result.iter().any(Value::is_handle) {
            self.visits
                .entry(id)
                .or_default()
                .known
                .insert(key, result.clone());
        }
        result
    }

    /// `reasons` go with [`HELPER_SIZES`].
    fn is_worth_walking(&self, id: FunctionId, reasons: [bool; 3]) -> bool {
        let relevance = &self.program.relevance;
        let size = self.program.functions[id].code().len();
        let walks = self.visits.get(&id).map_or(0, |it| it.count);
        let helpers = self
            .stack
            .iter()
            .rev()
            .take_while(|&&it| !relevance.holds(it))
            .count();
        let helps = || {
            reasons
                .iter()
                .zip(HELPER_SIZES)
                .any(|(&reason, limit)| reason && size <= limit)
        };
        self.stack.len() < MAX_CALL_DEPTH
            && !self.stack.contains(&id)
            && (walks < MIN_WALKS || walks * size < WALK_BUDGET)
            && (relevance.holds(id) || (helpers < MAX_HELPER_DEPTH && helps()))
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
        let program = self.program;
        let (definition, Some(function)) = (&program.functions[id], program.tree(id)) else {
            return Values::unknown();
        };
        let frame = Frame {
            file: definition.file.number,
            class: definition.outline.class,
            context: self.context(site, definition.site()),
            returns_bool: function.returns_bool,
            ..Frame::default()
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.stack.push(id);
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
        self.block(&function.body);
        self.stack.pop();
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
        self.frame.scope += 1;
        self.maybe(|walker| {
            walker.bind_parameters(function, None);
            walker.block(&function.body);
        });
        self.frame.scope -= 1;
        self.frame.locals.truncate(locals);
        let returns = std::mem::take(&mut self.frame.returns).or_unknown();
        (self.frame.returns, self.frame.returns_bool) = outer;
        let has_effects = self.effects > effects;
        self.lambdas.insert(
            site,
            Callback {
                name: "this lambda",
                site,
                returns,
                has_effects,
            },
        );
        Value::Lambda(site).into()
    }

    fn lambda_result(&mut self, site: Site, passed: &[Passed<'a>]) -> Values<'a> {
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
        };
        let passed: Vec<_> = self
            .program
            .tree(id)?
            .parameters
            .iter()
            .map(given)
            .collect();
        let (effects, mut returns) = (self.effects, Values::default());
        self.maybe(|walker| returns = walker.walk(id, site, data, Some(&passed)));
        self.trace.escape(&returns);
        let function = &self.program.functions[id];
        Some(Callback {
            name: function.outline.name,
            site: function.site(),
            returns,
            has_effects: self.effects > effects,
        })
    }
}
