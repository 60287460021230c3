//! Finds where a driver keeps a kernel's struct inside one of its own.

use std::ops::Range;

use prequel_syntax::{DeclarationKind, Type, declarations, words};

use super::Made;
use crate::code::tokens;
use crate::draft::Work;
use crate::migration::Api;

/// One member that is the kernel's struct itself, and no pointer to it.
pub struct Embedded {
    pub file: usize,
    /// The tag of the driver's struct.
    pub container: String,
    pub name: String,
    /// From `struct` to the semicolon.
    pub declaration: Range<usize>,
}

impl Embedded {
    pub fn api(&self) -> Api {
        Api::Member {
            container: self.container.clone(),
            name: self.name.clone(),
        }
    }
}

/// Refuses an array or a variable of the struct, since neither is reached through one member.
pub fn members(work: &Work, tag: &str) -> Made<Vec<Embedded>> {
    let mut found = Vec::new();
    for (file, source) in work.files.iter().enumerate() {
        for item in source.items_with(tag) {
            let all = words::read(source.live(), item.range.clone());
            let declared = declarations::of_item(source.live(), item);
            for at in (1..all.len()).filter(|&at| all[at].is(tag) && tokens::is_tag(&all, at)) {
                let is_template = words::text_at(&all, at.wrapping_sub(2)) == b"const";
                let Some(name) = all.get(at + 1).filter(|it| it.is_name() && !is_template) else {
                    continue;
                };
                let member = declared.iter().find(|own| {
                    own.kind == DeclarationKind::Member
                        && name.is(&own.name)
                        && matches!(own.ty(), Some(Type::Struct(own)) if own == tag)
                });
                let container = member.and_then(|own| own.container.clone());
                let end = all.get(at + 2).filter(|end| end.is(";"));
                let Some((container, end)) = container.zip(end) else {
                    let place = source.place(name.start);
                    return Err(
                        format!("The `struct {tag}` at {place} is not a plain member.").into(),
                    );
                };
                found.push(Embedded {
                    file,
                    container,
                    name: name.string(),
                    declaration: all[at - 1].start..end.end(),
                });
            }
        }
    }
    Ok(found)
}
