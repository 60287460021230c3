//! Works out what a call may call: a function, a method, a constructor or the API.

use smallvec::SmallVec;

use super::memory::{Object, ObjectId};
use super::places::Places;
use super::{Switch, Value, Values, Walker};
use crate::program::FunctionId;
use crate::source::{FunctionOutline, Kind, Site};
use crate::tree::{Expr, Token};

const MAX_TARGETS: usize = 6;

/// An argument's values, and the objects that it denotes, for parameters that are references.
pub(super) struct Passed<'a> {
    pub places: Places,
    pub values: Values<'a>,
    pub switch: Option<Switch<'a>>,
}

impl Passed<'_> {
    pub fn unknown() -> Self {
        Self {
            places: Places::new(),
            values: Values::unknown(),
            switch: None,
        }
    }
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn call(
        &mut self,
        callee: &Expr<'a>,
        arguments: &[Expr<'a>],
        wanted: bool,
    ) -> Values<'a> {
        let mut this = Values::unknown();
        let targets = match callee {
            Expr::Name(name, qualifier) if self.local(name.text).is_none() => {
                this = self.this();
                match self.known_targets(name, *qualifier) {
                    Some(targets) => targets,
                    None if self.program.api.methods.contains(name.text) => {
                        let mut passed = self.pass_all(arguments);
                        passed.insert(0, Passed::unknown());
                        return self.api_call(name, &passed);
                    }
                    None if self.is_class(name.text) => return self.create(name, arguments),
                    None if self
                        .program
                        .global_named(name.text, name.site.file)
                        .is_some() =>
                    {
                        self.evaluate(callee)
                    }
                    None => Values::default(),
                }
            }
            Expr::Member { base, name, arrow } => {
                let (wholes, class, values) = self.wholes(base, *arrow);
                this = wholes.iter().copied().map(Value::Address).collect();
                let methods = self.methods(name.text, class);
                // The package's own getter or method may have the name of a library's.
                if self.program.api.methods.contains(name.text)
                    && (methods.is_empty() || !(wanted || self.has_method(class, name.text)))
                {
                    let mut passed = self.pass_all(arguments);
                    let switch = self.switch_of(base, true);
                    passed.insert(
                        0,
                        Passed {
                            places: wholes,
                            values,
                            switch,
                        },
                    );
                    return match self.fitting_calls(name.text, &passed).is_empty() {
                        true => self.dispatch(&methods, name, &this, &passed[1..], wanted),
                        false => self.api_call(name, &passed),
                    };
                }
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
        self.dispatch(&targets, &callee.called_name(), &this, &passed, wanted)
    }

    fn pass_all<'e>(&mut self, arguments: impl IntoIterator<Item = &'e Expr<'a>>) -> Vec<Passed<'a>>
    where
        'a: 'e,
    {
        let pass = |argument| {
            let (places, values) = self.read(argument);
            let switch = self.switch_of(argument, true);
            Passed {
                places,
                values,
                switch,
            }
        };
        arguments.into_iter().map(pass).collect()
    }

    fn known_targets(
        &mut self,
        name: &Token<'a>,
        qualifier: Option<&'a str>,
    ) -> Option<Values<'a>> {
        if qualifier.is_some() {
            return self.named_targets(name, qualifier);
        }
        let key = (self.frame.file, self.frame.class, name.text);
        if let Some(known) = self.callees.get(&key) {
            return known.clone();
        }
        let targets = self.named_targets(name, None);
        self.callees.insert(key, targets.clone());
        targets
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

    pub(super) fn has_method(&self, class: &str, name: &str) -> bool {
        let is_its = |it: &FunctionOutline| it.class == Some(class);
        !(self.program.functions_named(name, self.frame.file, is_its)).is_empty()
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
        self.library_object(class.text, class.site);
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
        self.effects += usize::from(may_not_return(name.text));
        let mut targets: SmallVec<[_; 2]> = targets.iter().filter(callable).collect();
        if targets.len() > 1 {
            targets.retain(|&mut it| self.takes(it, passed.len()));
        }
        if targets.is_empty() || targets.len() > MAX_TARGETS {
            self.note_outside_call(name, passed);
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
        let header = self.program.functions[id].header();
        arguments <= 1 + header.iter().filter(|it| it.symbol == b',').count()
    }
}

/// By its name alone, since such a function is seldom walked.
fn may_not_return(name: &str) -> bool {
    let last = name.as_bytes().rsplit(|&it| it == b'_').next();
    matches!(
        last,
        Some(b"abort" | b"die" | b"exit" | b"fail" | b"fatal" | b"panic")
    )
}
