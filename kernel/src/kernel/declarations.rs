//! What a kernel declares.

use std::sync::Arc;

use prequel_indexer::{Declared, DeclaredKind};
use prequel_syntax::types::Definitions;
use prequel_syntax::{Declaration, Version};

use super::{Evidence, Kernel};
use crate::store::Lookup;

/// A declaration, and the header that has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Found {
    pub path: String,
    pub declaration: Declaration,
}

impl Kernel<'_> {
    /// What a module can see of a name that is not a member, the likeliest header first.
    pub fn declared(&self, name: &str) -> Vec<Found> {
        self.visible(Lookup::Name, name)
    }

    /// The members of a struct or union, in order.
    pub fn members(&self, tag: &str) -> Vec<Found> {
        self.visible(Lookup::MembersOf, tag)
    }

    /// The members with this name, in any struct.
    pub fn members_named(&self, name: &str) -> Vec<Found> {
        self.visible(Lookup::MemberName, name)
    }

    /// As [`Self::declared`], with Kconfig options and the headers that a module cannot see.
    pub fn declared_anywhere(&self, name: &str) -> Vec<(String, Declared)> {
        self.likeliest_first(Lookup::Name, name)
    }

    /// As [`Self::members`], with the headers that a module cannot see.
    pub fn members_anywhere(&self, tag: &str) -> Vec<(String, Declared)> {
        self.likeliest_first(Lookup::MembersOf, tag)
    }

    /// As [`Self::members_named`], with the headers that a module cannot see.
    pub fn members_named_anywhere(&self, name: &str) -> Vec<(String, Declared)> {
        self.likeliest_first(Lookup::MemberName, name)
    }

    /// Whether Kconfig has an option such as `CONFIG_PM`, set or not. Installed headers seldom
    /// have the Kconfig files, and `.config` leaves out what cannot be chosen, so they may not tell.
    pub fn has_option(&self, symbol: &str) -> Option<bool> {
        let declared = self.look_up(Lookup::Name, symbol);
        let is_listed = || {
            ["=", " is not set"]
                .iter()
                .any(|rest| self.file_holds(".config", &format!("{symbol}{rest}")))
        };
        if declared
            .iter()
            .any(|(_, it)| it.kind == DeclaredKind::Config)
            || is_listed()
        {
            return Some(true);
        }
        (self.evidence > Evidence::Headers || self.file("init/Kconfig").is_some()).then_some(false)
    }

    pub(super) fn look_up(&self, lookup: Lookup, key: &str) -> Arc<[(String, Declared)]> {
        let read = || Ok(self.store.declared(lookup, key)?.into());
        self.or_nothing(self.declared[lookup as usize].try_get(key, read))
    }

    fn likeliest_first(&self, lookup: Lookup, key: &str) -> Vec<(String, Declared)> {
        let mut found = self.look_up(lookup, key).to_vec();
        found.sort_by_key(|(path, _)| self.viewpoint().visibility(path));
        found
    }

    fn visible(&self, lookup: Lookup, key: &str) -> Vec<Found> {
        let mut found = self.likeliest_first(lookup, key);
        found.retain(|(_, it)| it.kind != DeclaredKind::Include);
        // The drivers of a boot loader are for one board, whose architecture nothing tells.
        if self.version.is_some_and(Version::is_date) {
            self.viewpoint().keep_visible(&mut found, |(path, _)| path);
        } else {
            found.retain(|(path, _)| self.can_see(path));
        }
        let as_found = |(path, declared): (String, Declared)| {
            let declaration = declared.declaration()?;
            Some(Found { path, declaration })
        };
        found.into_iter().filter_map(as_found).collect()
    }
}

fn declarations(found: Vec<Found>) -> Vec<Declaration> {
    found.into_iter().map(|found| found.declaration).collect()
}

impl Definitions for Kernel<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        match self.declared(name) {
            found if found.is_empty() => declarations(self.members_named(name)),
            found => declarations(found),
        }
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        let members = self.look_up(Lookup::MembersOf, tag);
        let named = members.iter().filter(|(_, member)| member.name == name);
        let (path, member) = named.min_by_key(|(path, _)| self.viewpoint().visibility(path))?;
        let is_seen =
            self.can_see(path) || Kernel::members(self, tag).iter().any(|it| it.path == *path);
        is_seen.then(|| member.declaration())?
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        declarations(Kernel::members(self, tag))
    }
}
