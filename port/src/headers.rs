//! The target's declarations, for working out the types in a driver's code.

use prequel_indexer::Declared;
use prequel_kernel::Kernel;
use prequel_syntax::Declaration;
use prequel_syntax::types::Definitions;

use crate::context::Context;

/// A driver from inside the tree may use any header, so where no public one has a name, this falls
/// back on the others. A look-up that fails leaves a type unknown, and the search that follows
/// reports the failure.
pub struct Headers<'c, 'a>(&'c Context<'a>);

impl<'c, 'a> Headers<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        Self(context)
    }

    fn likeliest(
        &self,
        look_up: impl FnOnce(&Kernel<'a>) -> Vec<(String, Declared)>,
    ) -> Vec<Declaration> {
        let mut found = self.0.ask(self.0.target, look_up).unwrap_or_default();
        let viewpoint = self.0.driver.viewpoint();
        found.sort_by_key(|(path, _)| viewpoint.visibility(path));
        viewpoint.keep_visible(&mut found, |(path, _)| path);
        found
            .iter()
            .filter_map(|(_, declared)| declared.declaration())
            .collect()
    }
}

impl Definitions for Headers<'_, '_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        match self.likeliest(|kernel| kernel.declared_anywhere(name)) {
            found if found.is_empty() => {
                self.likeliest(|kernel| kernel.members_named_anywhere(name))
            }
            found => found,
        }
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.members(tag)
            .into_iter()
            .find(|member| member.name == name)
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        self.likeliest(|kernel| kernel.members_anywhere(tag))
    }
}
