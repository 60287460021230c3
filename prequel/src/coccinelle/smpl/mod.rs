//! Writes a pattern as an SmPL rule that reports where each of its tokens matched.

mod body;
mod header;

use std::ops::Range;

use self::body::Writer;
use crate::change::Wanted;
use crate::language::{Element, Tag};
use crate::matcher::Piece;

/// The name of the rule that matches.
pub(super) const RULE: &str = "found";

/// A construct of PQL that SmPL has no way to say.
pub(super) struct Inexpressible(pub &'static str);

pub(super) struct Translation {
    pub rules: String,
    slots: Vec<Slot>,
}

/// A part of the pattern whose place in the code is wanted.
struct Slot {
    tag: Tag,
    variable: Option<usize>,
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// It has the position metavariable of its own number.
    Position,
    /// Dots and lists take no position: they cover what lies between their neighbours. `witness`
    /// is a slot that matches only if this one's alternative does.
    Gap { witness: Option<usize> },
}

pub(super) fn translate(wanted: Wanted<'_>) -> Result<Translation, Inexpressible> {
    let mut writer = Writer::new(wanted);
    writer.pattern()?;
    let numbered = writer.slots.iter().enumerate();
    let positions: Vec<_> = numbered
        .filter(|(_, slot)| slot.extent == Extent::Position)
        .map(|(number, _)| position_name(number))
        .collect();
    if positions.is_empty() {
        return Err(Inexpressible("a pattern of dots alone"));
    }
    let rule = &wanted.query.rules[wanted.rule];
    let quantifier = rule.quantifier.as_deref().unwrap_or("exists");
    let form = if starts_with_nest(&wanted.pattern.elements) {
        " expression"
    } else {
        ""
    };
    let declarations = header::declarations(wanted, &writer.variables, &writer.names);
    let inherited: Vec<_> = positions
        .iter()
        .map(|name| format!("{RULE}.{name}"))
        .collect();
    // spatch shows only the bindings that a later rule uses. That rule matches nothing.
    let rules = format!(
        "@{RULE} {quantifier}{form}@\n{declarations}position {};\n@@\n{}\n\n\
         @reader depends on !{RULE}@\nidentifier nothing =~ \"^$\";\nposition {};\n@@\n* nothing@{}\n",
        positions.join(", "),
        writer.text,
        inherited.join(", "),
        positions.join("@"),
    );
    Ok(Translation {
        rules,
        slots: writer.slots,
    })
}

/// SmPL takes a leading nest for statements, unless the rule says otherwise.
fn starts_with_nest(elements: &[Element]) -> bool {
    matches!(elements, [Element::Whole(only)] if matches!(only[..], [Element::Nest(_), .., ref last] if !last.is(";")))
}

pub(super) const POSITION_PREFIX: &str = "prequel_p";

fn position_name(slot: usize) -> String {
    format!("{POSITION_PREFIX}{slot}")
}

fn variable_name(id: usize) -> String {
    format!("prequel_v{id}")
}

impl Translation {
    /// The pieces of a match, from the places of the slots that have a position.
    pub fn pieces(&self, places: &[(usize, Range<usize>)]) -> Vec<Piece> {
        let place = |slot: usize| {
            places
                .iter()
                .find(|(own, _)| *own == slot)
                .map(|(_, bytes)| bytes)
        };
        let gap = |slot: usize| {
            let start = (0..slot).rev().find_map(place)?.end;
            let end = (slot..self.slots.len()).find_map(place)?.start;
            (start <= end).then_some(start..end)
        };
        let pieces = self.slots.iter().enumerate().filter_map(|(number, slot)| {
            let bytes = match slot.extent {
                Extent::Position => place(number)?.clone(),
                Extent::Gap {
                    witness: Some(witness),
                } => place(witness).and_then(|_| gap(number))?,
                Extent::Gap { witness: None } => gap(number)?,
            };
            Some(Piece {
                bytes,
                tag: slot.tag,
                variable: slot.variable,
            })
        });
        pieces.collect()
    }
}
