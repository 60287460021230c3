//! The macros in force at one point of a walk.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::condition::{Environment, Macro, Meaning};

/// A name and its meaning. It is one shared pointer, because each unit of a driver holds the same
/// tens of thousands of kernel macros. Two bindings are equal if they bind the same name.
#[derive(Debug, Clone)]
pub struct Binding(Arc<State>);

#[derive(Debug)]
enum State {
    Defined(Macro),
    Valueless(Box<str>, Meaning<'static>),
}

impl Binding {
    pub fn defined(definition: Macro) -> Self {
        Self(Arc::new(State::Defined(definition)))
    }

    pub fn undefined(name: &str) -> Self {
        Self::valueless(name, Meaning::Undefined)
    }

    pub fn opaque(name: &str) -> Self {
        Self::valueless(name, Meaning::Opaque)
    }

    pub fn unknown(name: &str) -> Self {
        Self::valueless(name, Meaning::Unknown)
    }

    fn valueless(name: &str, meaning: Meaning<'static>) -> Self {
        Self(Arc::new(State::Valueless(name.into(), meaning)))
    }

    pub fn name(&self) -> &str {
        match &*self.0 {
            State::Defined(definition) => definition.name(),
            State::Valueless(name, _) => name,
        }
    }

    pub fn meaning(&self) -> Meaning<'_> {
        match &*self.0 {
            State::Defined(definition) => Meaning::Defined(definition),
            State::Valueless(_, meaning) => *meaning,
        }
    }

    /// What is known of the name if it has either this meaning or the other.
    pub(super) fn or(self, other: Meaning<'_>) -> Self {
        match (self.meaning(), other) {
            (Meaning::Unknown, _) => self,
            (own, _) if own == other => self,
            (Meaning::Undefined, _) | (_, Meaning::Undefined | Meaning::Unknown) => {
                Self::unknown(self.name())
            }
            _ => Self::opaque(self.name()),
        }
    }
}

impl PartialEq for Binding {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Binding {}

impl Hash for Binding {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name().hash(hasher);
    }
}

impl Borrow<str> for Binding {
    fn borrow(&self) -> &str {
        self.name()
    }
}

#[derive(Debug, Clone, Default)]
pub struct MacroTable {
    bindings: FxHashSet<Binding>,
    /// The kernel has no configuration, so any `CONFIG_` symbol may be set.
    pub lacks_configuration: bool,
    /// Some of the driver's own definitions could not be read, such as the output of a configure
    /// script. So any name that is spelt like an option may be set.
    pub lacks_own_definitions: bool,
}

impl MacroTable {
    /// Gives the binding that this one replaces.
    pub fn bind(&mut self, binding: Binding) -> Option<Binding> {
        self.bindings.replace(binding)
    }

    pub(super) fn unbind(&mut self, name: &str) {
        self.bindings.remove(name);
    }

    /// The binding of a name that was ever defined or undefined.
    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name)
    }

    /// The meaning of a name in a kernel header, which never tests the driver's own options.
    pub(super) fn meaning_in_kernel(&self, name: &str) -> Meaning<'_> {
        match self.get(name) {
            Some(binding) => binding.meaning(),
            None if self.lacks_configuration && name.starts_with("CONFIG_") => Meaning::Unknown,
            None => Meaning::Undefined,
        }
    }
}

impl Environment for MacroTable {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        let may_be_own = self.lacks_own_definitions
            && crate::words::is_upper_case(name.as_bytes())
            && !name.starts_with("__");
        match self.get(name) {
            Some(binding) => binding.meaning(),
            None if may_be_own => Meaning::Unknown,
            None => self.meaning_in_kernel(name),
        }
    }
}
