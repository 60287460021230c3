//! Resolves names, members and pointers to the objects that they denote.

use smallvec::{SmallVec, smallvec};

use super::calls::Passed;
use super::memory::{Object, ObjectId};
use super::{Frame, Reaction, Value, Values, Walker};
use crate::program::GlobalId;
use crate::source::{Enumerator, FunctionOutline};
use crate::tree::{Expr, Stmt, Token};
use crate::{libraries, vocabulary};

/// In lexemes. A longer one is followed only if it names the API.
const MAX_INITIALISER_SIZE: usize = 200;
const MAX_INITIALISER_CHAIN: u32 = 8;

pub(super) type Places = SmallVec<[ObjectId; 4]>;

/// What a name that is not a local variable stands for.
#[derive(Clone)]
pub(super) enum Meaning<'a> {
    Constant(Values<'a>),
    Global(GlobalId),
    Undeclared,
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn local(&self, name: &str) -> Option<ObjectId> {
        let found = self
            .frame
            .locals
            .iter()
            .rfind(|(it, _)| it.len() == name.len() && it.bytes().eq(name.bytes()));
        found.map(|&(_, id)| id)
    }

    /// Remembered for each file, since most names come up many times.
    fn meaning(&mut self, name: &'a str, qualifier: Option<&'a str>) -> Meaning<'a> {
        let key = (self.frame.file, qualifier.or(self.frame.class), name);
        if let Some(known) = self.meanings.get(&key) {
            return known.clone();
        }
        let global = || {
            self.program
                .global_named(name, self.frame.file)
                .map(Meaning::Global)
        };
        let meaning = self
            .constant(name, qualifier)
            .map(Meaning::Constant)
            .or_else(global);
        self.meanings
            .entry(key)
            .or_insert(meaning.unwrap_or(Meaning::Undeclared))
            .clone()
    }

    fn constant(&self, name: &'a str, qualifier: Option<&str>) -> Option<Values<'a>> {
        let program = self.program;
        // An option that no description has is as any string: a word, and of no interest.
        if program.api.is_named_option(name) && vocabulary::constant(name).is_none() {
            return Some(Value::Text(vocabulary::ANY_TEXT).into());
        }
        let value = vocabulary::constant(name).or_else(|| match *program.enumerator(name)? {
            Enumerator::Number(number) => Some(Value::Int(number)),
            Enumerator::Alias(other) => vocabulary::constant(other),
        });
        if let Some(value) = value {
            return Some(value.into());
        }
        // In a method, an everyday word such as `socket` is a member.
        if program.watched.contains(name) && (self.frame.class.is_none() || name.contains('_')) {
            let is_variable = program.global_named(name, self.frame.file).is_some();
            return (!is_variable).then(|| Value::Name(name).into());
        }
        if vocabulary::is_socket_option(name) {
            return Some(Value::Name(name).into());
        }
        let callable =
            |it: &FunctionOutline| it.class.is_none() || it.class == qualifier.or(self.frame.class);
        let functions = program.functions_named(name, self.frame.file, callable);
        (!functions.is_empty()).then(|| functions.into_iter().map(Value::Function).collect())
    }

    /// A C++ library's constant. Naming a method, as for a signal, counts as calling it.
    fn library_name(&mut self, name: &Token<'a>, qualifier: &str) -> Option<Values<'a>> {
        let api = &self.program.api;
        if api.methods.is_empty() || qualifier.is_empty() {
            return None;
        }
        let is_method = api.methods.contains(name.text)
            && (!self.has_method(qualifier, name.text)
                || self.passes_switch_on(qualifier, name.text));
        if is_method || api.is_qualified(qualifier, name.text) {
            return Some(self.api_call(name, &[Passed::unknown()]));
        }
        libraries::qualified_constant(name.text).map(Values::from)
    }

    /// Whether a method of the package's is only the library's switch of the same name.
    fn passes_switch_on(&self, class: &str, name: &str) -> bool {
        let program = self.program;
        let methods = program.functions_named(name, self.frame.file, |it| it.class == Some(class));
        (program.api.described(name).iter()).any(|(_, it)| it.has(libraries::Effect::Chain))
            && (methods.iter()).any(|&id| program.functions[id].words().any(|it| it == name))
    }

    /// Notes the use of a look-up's result that nothing has tested.
    fn note_use(&mut self, pointer: &Values<'a>, member: &Token) {
        if !member.text.starts_with("h_") && !member.text.starts_with("ai_") {
            return;
        }
        for id in pointer.events() {
            let lookup = self.trace.event(id);
            let mut facts = (self.trace.branches_from(self.branch)).flat_map(|it| it.facts());
            let is_tested = facts.any(|(test, _)| test.subject.event() == Some(id))
                || (lookup.tests.iter()).any(|it| lookup.reaction_to(it) != Reaction::Prints);
            drop(facts);
            if !is_tested && !lookup.lost && lookup.stack.first() == self.stack.first() {
                self.trace.events[id].blind_use.get_or_insert(member.site);
            }
        }
    }

    /// The objects that an expression denotes, if any, and its values.
    pub(super) fn read(&mut self, expression: &Expr<'a>) -> (Places, Values<'a>) {
        let (places, pointed) = match expression {
            Expr::Name(name, Some(qualifier))
                if let Some(values) = self.library_name(name, qualifier) =>
            {
                return (Places::new(), values);
            }
            Expr::Name(name, _) if let Some(id) = self.local(name.text) => (smallvec![id], None),
            Expr::Name(name, qualifier) => match self.meaning(name.text, *qualifier) {
                Meaning::Constant(values) => return (Places::new(), values),
                Meaning::Global(global) => (smallvec![self.global(global)], None),
                Meaning::Undeclared => (self.undeclared(name.text), None),
            },
            Expr::Member { base, name, arrow } => {
                let (wholes, type_name, pointer) = self.wholes(base, *arrow);
                if *arrow {
                    self.note_use(&pointer, name);
                }
                if let Some(values) = self.resolved_address(&pointer, name.text) {
                    return (Places::new(), values);
                }
                let member = |whole| self.memory.member(whole, name.text, type_name);
                (wholes.into_iter().map(member).collect(), None)
            }
            Expr::Unary("*", pointer) => {
                let (wholes, _, pointer) = self.wholes(pointer, true);
                (wholes, Some(pointer))
            }
            Expr::Index(base) => {
                // An array and its elements are one object.
                let (places, values) = self.read(base);
                let elements: Places = values.addresses().collect();
                (
                    if elements.is_empty() {
                        places
                    } else {
                        elements
                    },
                    None,
                )
            }
            _ => return (Places::new(), self.evaluate(expression)),
        };
        if let (Expr::Name(..), &[id]) = (expression, &places[..])
            && self.memory.is_array(id)
        {
            let texts = self
                .memory
                .load(id)
                .iter()
                .filter(|it| matches!(it, Value::Text(_)))
                .collect::<Values>();
            return (Places::new(), texts.with(Value::Address(id)));
        }
        let mut values = self.load(&places);
        values.extend(
            pointed
                .iter()
                .flat_map(Values::iter)
                .filter(|it| it.event().is_some()),
        );
        (places, values)
    }

    pub(super) fn place(&mut self, expression: &Expr<'a>) -> Places {
        self.read(expression).0
    }

    pub(super) fn address_of(&mut self, expression: &Expr<'a>) -> Values<'a> {
        match self.read(expression) {
            (places, values) if places.is_empty() => values,
            (places, _) => places.into_iter().map(Value::Address).collect(),
        }
    }

    /// The structs before `.` or `->`, their type where it is declared, and the value of `base`.
    pub(super) fn wholes(&mut self, base: &Expr<'a>, arrow: bool) -> (Places, &'a str, Values<'a>) {
        let (places, values) = self.read(base);
        let typed = values.addresses().chain(places.iter().copied());
        let type_name = typed
            .map(|id| self.memory.type_of(id))
            .find(|it| !matches!(*it, "" | "auto" | "char"))
            .unwrap_or_default();
        // Also without an arrow, since an array of pointers or a reference holds addresses.
        let pointees: Places = values.addresses().collect();
        let wholes = match (pointees.is_empty(), arrow || places.is_empty()) {
            (false, _) => pointees,
            (true, true) => smallvec![self.memory.object(Object::Any(type_name))],
            (true, false) => places,
        };
        (wholes, type_name, values)
    }

    /// The members of a look-up's result stand for the look-up, and follow from its hints.
    fn resolved_address(&self, pointer: &Values<'a>, member: &str) -> Option<Values<'a>> {
        let mut values = Values::default();
        for lookup in pointer.events().map(|id| self.trace.event(id)) {
            if member.starts_with("h_addr") {
                values.add(Value::Result(lookup.id));
                let is_ipv4 = member == "h_addrtype" && lookup.name == "gethostbyname";
                values.extend(is_ipv4.then_some(Value::Name("AF_INET")));
            } else if lookup.name == "getaddrinfo" && member.starts_with("ai_") {
                let hinted = lookup.member(2, &[member]);
                values.add(Value::Output(lookup.id));
                values.extend(hinted.iter().filter(|it| matches!(it, Value::Name(_))));
            }
        }
        (!values.is_empty()).then_some(values)
    }

    /// In a method, it is a member.
    fn undeclared(&mut self, name: &'a str) -> Places {
        let Some(class) = self.frame.class else {
            return smallvec![self.memory.object(Object::Named(0, name))];
        };
        let mut objects: Places = self.this().addresses().collect();
        if objects.is_empty() {
            objects.push(self.memory.object(Object::Any(class)));
        }
        objects
            .into_iter()
            .map(|whole| self.memory.member(whole, name, class))
            .collect()
    }

    pub(super) fn this(&self) -> Values<'a> {
        self.local("this")
            .map_or_else(Values::unknown, |id| self.memory.load(id))
    }

    /// Gives a global its initial value when it is first met.
    fn global(&mut self, global: GlobalId) -> ObjectId {
        let id = self.memory.object(Object::Global(global));
        let program = self.program;
        let definition = &program.globals[global];
        let is_table = definition.outline.declaration.len() > MAX_INITIALISER_SIZE;
        if (!is_table || program.relevance.globals.contains(&global))
            && self.frame.initialisers < MAX_INITIALISER_CHAIN
            && self.initialised.insert(global)
            && let Some(declaration) = program.declaration(global)
            && let Some(Stmt::Declare(variables)) = declaration.body.first()
            && let Some(variable) = variables
                .iter()
                .find(|it| it.name == definition.outline.name)
        {
            let outside = Frame {
                file: definition.file.number,
                initialisers: self.frame.initialisers + 1,
                ..Frame::default()
            };
            let (caller, effects) = (std::mem::replace(&mut self.frame, outside), self.effects);
            self.initialise(id, variable);
            if program.is_fixed_setting(global) {
                self.memory.describe(id, variable.type_name, false, true);
            }
            (self.frame, self.effects) = (caller, effects);
        }
        id
    }

    pub(super) fn load(&self, places: &[ObjectId]) -> Values<'a> {
        if let &[only] = places {
            return self.memory.load(only);
        }
        let mut values = Values::default();
        places
            .iter()
            .for_each(|&id| values.unite(&self.memory.load(id)));
        values.or_unknown()
    }

    /// Earlier values are replaced only where the store surely hits one object.
    pub(super) fn store(&mut self, places: &[ObjectId], values: &Values<'a>, replace: bool) {
        for &id in places {
            self.memory.store(id, values, replace && places.len() == 1);
        }
        if places.is_empty() || places.iter().any(|&id| !self.memory.is_local(id)) {
            self.effects += 1;
            self.results_handled += usize::from(values.events().next().is_some());
            self.trace.escape(values);
        }
    }
}
