//! What names mean in a driver: its own declarations, and then those that lie behind them.
//!
//! A file's scope stands in front of the whole driver's, and that in front of the kernel.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Definitions;
use crate::declarations::{self, Declaration, DeclarationKind};
use crate::items::{self, Item, ItemKind};
use crate::macros::Macros;

/// What some files declare, in order and by name.
#[derive(Debug, Default)]
pub struct Declared {
    all: Vec<Declaration>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl Declared {
    pub fn in_file(src: &[u8], macros: &Macros) -> Self {
        let is_code = |item: &&Item| item.kind != ItemKind::Include;
        (items::split(src).iter().filter(is_code))
            .flat_map(|item| declarations::of_item_with(src, item, macros))
            .collect()
    }

    pub fn all(&self) -> &[Declaration] {
        &self.all
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Declaration> {
        let positions = self.by_name.get(name).into_iter().flatten();
        positions.map(|&at| &self.all[at])
    }
}

impl FromIterator<Declaration> for Declared {
    fn from_iter<I: IntoIterator<Item = Declaration>>(all: I) -> Self {
        let (all, mut by_name) = (Vec::from_iter(all), FxHashMap::<_, Vec<_>>::default());
        for (at, declaration) in all.iter().enumerate() {
            by_name
                .entry(declaration.name.clone())
                .or_default()
                .push(at);
        }
        Self { all, by_name }
    }
}

/// Declarations are read on the first look-up, since many scopes get none.
enum Origin<'a> {
    File(&'a [u8], &'a Macros),
    Reader(&'a dyn Fn() -> Arc<Declared>),
}

pub struct Scope<'a> {
    origin: Origin<'a>,
    own: OnceCell<Arc<Declared>>,
    /// The first of these that knows a name answers.
    behind: Vec<&'a dyn Definitions>,
}

impl<'a> Scope<'a> {
    pub fn new(read: &'a dyn Fn() -> Arc<Declared>, behind: &[&'a dyn Definitions]) -> Self {
        Self {
            origin: Origin::Reader(read),
            own: OnceCell::new(),
            behind: behind.to_vec(),
        }
    }

    pub fn of_file(src: &'a [u8], headers: &'a dyn Definitions) -> Self {
        Self::with_macros(src, headers, Macros::builtin())
    }

    pub fn with_macros(src: &'a [u8], headers: &'a dyn Definitions, macros: &'a Macros) -> Self {
        Self {
            origin: Origin::File(src, macros),
            own: OnceCell::new(),
            behind: vec![headers],
        }
    }

    pub fn own(&self) -> &Declared {
        self.own.get_or_init(|| match self.origin {
            Origin::File(src, macros) => Declared::in_file(src, macros).into(),
            Origin::Reader(read) => read(),
        })
    }

    fn ask_behind(&self, ask: impl Fn(&dyn Definitions) -> Vec<Declaration>) -> Vec<Declaration> {
        let mut answers = self.behind.iter().map(|source| ask(*source));
        answers.find(|found| !found.is_empty()).unwrap_or_default()
    }
}

impl Definitions for Scope<'_> {
    /// Only a declaration that gives the name a type hides those behind it.
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        use DeclarationKind::{Enumerator, Function, Typedef, Variable};
        let mut found: Vec<_> = self.own().named(name).cloned().collect();
        let hides =
            |own: &Declaration| matches!(own.kind, Enumerator | Function | Typedef | Variable);
        if !found.iter().any(hides) {
            found.extend(self.ask_behind(|source| source.lookup(name)));
        }
        found
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        let own = self.own().named(name).find(|found| found.is_member_of(tag));
        (own.cloned()).or_else(|| self.behind.iter().find_map(|it| it.member(tag, name)))
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        let own = self
            .own()
            .all
            .iter()
            .filter(|found| found.is_member_of(tag));
        match own.cloned().collect::<Vec<_>>() {
            none if none.is_empty() => self.ask_behind(|source| source.members(tag)),
            own => own,
        }
    }
}
