//! The macros that a driver defines itself.

use prequel_syntax::condition::{Environment, Macro, Meaning};
use prequel_syntax::preprocessor::{Directives, MacroTable};
use rustc_hash::FxHashMap;

/// A name with several definitions has `None`.
#[derive(Default)]
pub struct OwnMacros(FxHashMap<String, Option<Macro>>);

impl OwnMacros {
    pub fn add_from(&mut self, live: &[u8]) {
        for (defined, _) in Directives::read(live).macros() {
            let known = self
                .0
                .entry(defined.name().to_owned())
                .or_insert_with(|| Some(defined.clone()));
            known.take_if(|earlier| earlier != defined);
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

/// A unit's final macros, and those of the driver that it undefined after using them.
pub struct InForce<'a> {
    pub at_end: &'a MacroTable,
    pub own: &'a OwnMacros,
}

impl Environment for InForce<'_> {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        match self.at_end.get(name).map(|binding| binding.meaning()) {
            Some(Meaning::Undefined) => match self.own.0.get(name) {
                Some(only) => only.as_ref().map_or(Meaning::Opaque, Meaning::Defined),
                None => Meaning::Undefined,
            },
            meaning => meaning.unwrap_or(Meaning::Undefined),
        }
    }
}
