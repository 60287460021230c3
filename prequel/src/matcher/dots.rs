//! Matches `...` and nests outside lists.
//!
//! Dots between statements go forward in source order, into and out of blocks. That takes in
//! every path that runs forward, and also some that cannot run, as from a branch to its `else`.

use prequel_syntax::TokenKind;

use super::search::{Flow, Search, Stop, Then};
use super::shapes::Class;
use crate::language::{Element, Path, Tag, Telling};

impl<'a> Search<'a> {
    /// Any part of one statement, with its brackets balanced.
    pub(super) fn span(&mut self, tag: Tag, at: usize, limit: usize, then: Then<'_, 'a>) -> Flow {
        let code = self.code;
        let in_macro = code.len() > 0 && code.spells(0, "#define");
        let mut end = at;
        while end <= limit {
            self.spend(1)?;
            let is_last = end == limit
                || (code.tokens[end].kind == TokenKind::DirectiveEnd)
                || matches!(code.text(end), b")" | b"]" | b"}")
                || (!in_macro && matches!(code.text(end), b";" | b","));
            self.record(at..end, tag, None, |search| then(search, end))?;
            if is_last {
                break;
            }
            end = code.after(end);
        }
        Ok(())
    }

    pub(super) fn path(
        &mut self,
        path: &'a Path,
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let tag = Tag {
            role: Telling::Dots,
            ..path.tag
        };
        for end in at..=limit {
            self.spend(1)?;
            self.record(at..end, tag, None, |search| {
                search.anchored(end, |search| then(search, end))
            })?;
            for excluded in &path.excluded {
                if self.occurs_at(excluded, end, limit)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn occurs_at(
        &mut self,
        elements: &'a [Element],
        at: usize,
        limit: usize,
    ) -> Result<bool, Stop> {
        let earlier_checks = self.checks.len();
        let flow = self.anchored(at, |search| {
            search.sequence(elements, at, limit, &mut |search, _| {
                let typed =
                    search.check_types(&search.checks[earlier_checks..], &mut search.bindings());
                typed.map_or(Ok(()), |_| Err(Stop::Found))
            })
        });
        match flow {
            Ok(()) => Ok(false),
            Err(Stop::Found) => Ok(true),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn nest(
        &mut self,
        inner: &'a [Element],
        at: usize,
        limit: usize,
        then: Then<'_, 'a>,
    ) -> Flow {
        let code = self.code;
        let at = if at == self.anchor {
            at
        } else {
            code.visible_from(at, limit)
        };
        let holders = code.shapes_at(at).iter().filter(|shape| {
            shape.end <= limit
                && matches!(
                    shape.class,
                    Class::Expression | Class::Statement | Class::Braces
                )
        });
        for holder in holders {
            self.record(at..holder.end, Tag::default(), None, |search| {
                search.somewhere(inner, at..holder.end, then)
            })?;
        }
        Ok(())
    }
}
