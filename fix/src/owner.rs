//! Finds the struct that a member in the driver belongs to.

use prequel_syntax::types::{self, Definitions, FileDefinitions};
use prequel_syntax::{Declaration, Macros, Tree};

use crate::code::Code;
use crate::evidence::Revision;

struct Headers<'a>(&'a dyn Revision);

impl Definitions for Headers<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        self.0
            .declared(name)
            .into_iter()
            .map(|(_, declaration)| declaration)
            .collect()
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.members(tag)
            .into_iter()
            .find(|member| member.name == name)
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        self.0
            .members(tag)
            .into_iter()
            .map(|(_, declaration)| declaration)
            .collect()
    }
}

pub struct Owners<'a> {
    code: &'a Code<'a>,
    headers: Headers<'a>,
}

impl<'a> Owners<'a> {
    pub fn new(code: &'a Code<'a>, headers: &'a dyn Revision) -> Self {
        Self {
            code,
            headers: Headers(headers),
        }
    }

    /// The tag of the struct, where types show it.
    pub fn of_member(&self, at: usize) -> Option<String> {
        let code = self.code;
        let definitions = FileDefinitions::new(code.src, &self.headers);
        let tree = Tree::parse(code.src, code.item_at(at)?, Macros::builtin());
        let parent = tree.node_at(code.bytes(at..at + 1)).parent()?;
        let Some(owner) = parent.field("argument") else {
            return types::initialized_struct(parent, &definitions);
        };
        let ty = types::resolve(types::type_of(owner, &definitions)?, &definitions);
        ty.target().unwrap_or(&ty).tag().map(str::to_owned)
    }
}
