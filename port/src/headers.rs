//! The target's declarations, for working out the types in a driver's code.

use std::cell::RefCell;

use prequel_indexer::Declared;
use prequel_syntax::Declaration;
use prequel_syntax::types::Definitions;
use rustc_hash::FxHashMap;

use crate::context::Context;

type Found = prequel_indexer::Result<Vec<(String, Declared)>>;

/// A look-up that fails leaves a type unknown. The search that follows reports the failure.
pub struct Headers<'a> {
    context: &'a Context<'a>,
    named: RefCell<FxHashMap<String, Vec<Declaration>>>,
    members: RefCell<FxHashMap<String, Vec<Declaration>>>,
}

impl<'a> Headers<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            named: RefCell::default(),
            members: RefCell::default(),
        }
    }

    fn visible(&self, found: Found) -> Vec<Declaration> {
        let mut found = found.unwrap_or_default();
        found.sort_by_key(|(path, _)| self.context.driver.visibility(path));
        self.context
            .driver
            .keep_visible(&mut found, |(path, _)| path);
        found
            .iter()
            .filter_map(|(_, declared)| declared.declaration())
            .collect()
    }
}

impl Definitions for Headers<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        let Context {
            index,
            target,
            monitor,
            ..
        } = self.context;
        let find = || match self.visible(index.declared_at(*target, name, *monitor)) {
            found if found.is_empty() => {
                self.visible(index.members_named_at(*target, name, *monitor))
            }
            found => found,
        };
        self.named
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(find)
            .clone()
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.members(tag)
            .into_iter()
            .find(|member| member.name == name)
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        let Context {
            index,
            target,
            monitor,
            ..
        } = self.context;
        let find = || self.visible(index.members_at(*target, tag, *monitor));
        self.members
            .borrow_mut()
            .entry(tag.to_owned())
            .or_insert_with(find)
            .clone()
    }
}
