//! The macros in force at one point of a walk.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::pool::Share;
use crate::condition::{Environment, Macro, Meaning};

/// A name and its meaning. Each unit of a driver binds the same tens of thousands of kernel macros,
/// so a binding is shared, and its name is hashed only once.
#[derive(Debug, Clone)]
pub struct Binding {
    pub(super) hash: u64,
    state: Arc<State>,
}

#[derive(Debug)]
enum State {
    Defined(Macro),
    Valueless(Box<str>, Meaning<'static>),
}

impl PartialEq for Binding {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.state, &other.state)
            || (self.name(), self.meaning()) == (other.name(), other.meaning())
    }
}

impl Binding {
    pub fn defined(definition: Macro) -> Self {
        Self {
            hash: FxBuildHasher.hash_one(definition.name()),
            state: Arc::new(State::Defined(definition)),
        }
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
        Self {
            hash: FxBuildHasher.hash_one(name),
            state: Arc::new(State::Valueless(name.into(), meaning)),
        }
    }

    pub fn name(&self) -> &str {
        match &*self.state {
            State::Defined(definition) => definition.name(),
            State::Valueless(name, _) => name,
        }
    }

    pub fn meaning(&self) -> Meaning<'_> {
        match &*self.state {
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

#[derive(Debug, Clone, Default)]
pub struct MacroTable {
    bindings: HashTable<Binding>,
    /// Where the bindings are once the walk is over.
    pub(super) share: Option<Share>,
    /// The kernel has no configuration, so any `CONFIG_` symbol may be set.
    pub lacks_configuration: bool,
    /// Some of the driver's own definitions could not be read, such as the output of a configure
    /// script. So any name that is spelt like an option may be set.
    pub lacks_own_definitions: bool,
}

impl MacroTable {
    /// Gives the binding that this one replaces.
    pub fn bind(&mut self, binding: Binding) -> Option<Binding> {
        let is_same =
            |other: &Binding| other.hash == binding.hash && other.name() == binding.name();
        match self
            .bindings
            .entry(binding.hash, is_same, |other| other.hash)
        {
            Entry::Occupied(known) => Some(std::mem::replace(known.into_mut(), binding)),
            Entry::Vacant(free) => {
                free.insert(binding);
                None
            }
        }
    }

    pub(super) fn unbind(&mut self, name: &str) {
        let hash = FxBuildHasher.hash_one(name);
        if let Ok(known) = self.bindings.find_entry(hash, |it| it.name() == name) {
            known.remove();
        }
    }

    /// The binding of a name that was ever defined or undefined.
    pub fn get(&self, name: &str) -> Option<&Binding> {
        let hash = FxBuildHasher.hash_one(name);
        self.bindings
            .find(hash, |it| it.hash == hash && it.name() == name)
            .or_else(|| self.share.as_ref()?.get(hash, name))
    }

    /// Binds the name unless it is bound already.
    pub(super) fn bind_once(&mut self, binding: Binding) {
        if self.get(binding.name()).is_none() {
            self.bind(binding);
        }
    }

    pub(super) fn take_bindings(&mut self) -> HashTable<Binding> {
        std::mem::take(&mut self.bindings)
    }

    pub(super) fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter()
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
