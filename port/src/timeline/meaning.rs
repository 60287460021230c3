//! Settles what a user means by a name that can be read in two ways.

use std::collections::BTreeSet;

use prequel_kernel::Visibility;

use super::{Event, Subject, events};
use crate::Result;
use crate::context::Context;

pub struct Meaning {
    pub subject: Subject,
    pub events: Vec<Event>,
    /// The public structs that have a member of this name, if that is not what it was taken for.
    pub also_member_of: Vec<String>,
}

impl Meaning {
    pub fn of(context: &Context, written: Subject) -> Result<Self> {
        let own = Self::plain(context, written)?;
        match &own.subject {
            Subject::Name(_) => own.or_any_member(context),
            Subject::Header(path) if own.events.is_empty() => {
                // `sk_buff.h` is a member, since there is no such header.
                let member = Subject::Member {
                    container: path.strip_suffix(".h").map(str::to_owned),
                    name: "h".to_owned(),
                };
                let member = Self::plain(context, member)?;
                Ok(if member.events.is_empty() {
                    own
                } else {
                    member
                })
            }
            _ => Ok(own),
        }
    }

    fn plain(context: &Context, subject: Subject) -> Result<Self> {
        Ok(Self {
            events: events(context, &subject)?,
            subject,
            also_member_of: Vec::new(),
        })
    }

    /// Some tool's macro `read`, or a system call's stub `ioctl` that went long ago, is not what
    /// is meant by a name that many structs have.
    fn or_any_member(mut self, context: &Context) -> Result<Self> {
        let viewpoint = context.driver.viewpoint();
        let public_declarations = |subject: &Subject| -> Result<Vec<_>> {
            let all = context.declared(context.target, subject)?.into_iter();
            Ok(all.filter(|(path, _)| viewpoint.can_see(path)).collect())
        };
        let member = Subject::Member {
            container: None,
            name: self.subject.name().to_owned(),
        };
        let holders: BTreeSet<String> = public_declarations(&member)?
            .into_iter()
            .filter_map(|(_, declared)| declared.container)
            .collect();
        let is_offered = |event: &Event| viewpoint.visibility(&event.path) < Visibility::Private;
        let is_outnumbered = holders.len() > 1 && public_declarations(&self.subject)?.is_empty();
        if is_outnumbered || !self.events.iter().any(is_offered) {
            let member = Self::plain(context, member)?;
            let is_only_one = self.events.is_empty() && !member.events.is_empty();
            if is_outnumbered || is_only_one || member.events.iter().any(is_offered) {
                return Ok(member);
            }
        }
        self.also_member_of = holders.into_iter().collect();
        Ok(self)
    }
}
