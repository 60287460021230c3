//! A type or enumerator that left a header of plain data is carried along. No function of the
//! kernel took it, so it can have meant something only to the driver and to its board.
//!
//! ```diff
//!   struct panel_data *data = dev_get_platdata(dev);
//! + struct panel_data { int gpio; };  /* in kernel-compat.h */
//! ```

use prequel_kernel::Definition;
use prequel_syntax::{DeclarationKind, Item, declarations};

use super::carrying::{cited, lost_names};
use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::carry::Carry;
use crate::actions::clash::definitions;
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::{Api, Way};

const MOST_PARTS: usize = 12;

pub fn ways(lesson: &Lesson) -> Offers {
    let was_converted = lesson.sightings.iter().any(|own| own.renamed().is_some());
    let code = (lesson.is_gone() && !was_converted).then(|| code(lesson));
    let way = |code| {
        let check = format!(
            "`{}` is now the driver's own. Nothing in the kernel will give it such a value.",
            lesson.api
        );
        let carry = Action::Carry(Carry { code });
        let way = Way::proven(carry);
        (Rank::LastResort, way.to_review(check))
    };
    code.flatten().map(way).into_iter().collect()
}

fn code(lesson: &Lesson) -> Option<String> {
    use DeclarationKind::{Enum, Enumerator, Function, Struct, Typedef};
    let home = lesson.api.home(lesson.old)?;
    let header = Source::whole(&home.path, &lesson.old.file(&home.path)?);
    let has_functions =
        || (declarations::of_file(header.text()).iter()).any(|it| it.kind == Function);
    if !matches!(home.declaration.kind, Struct | Enum | Enumerator | Typedef) || has_functions() {
        return None;
    }
    let text = |item: &Item| tokens::string(&header.text()[item.range.clone()]);
    let (mut parts, mut wanted): (Vec<Item>, _) = (Vec::new(), vec![lesson.api.clone()]);
    while let Some(api) = wanted.pop() {
        let item = definitions(&header, api.name()).pop()?;
        if !parts.contains(&item) {
            if parts.len() == MOST_PARTS || !is_wholly_lost(&header, &item, lesson) {
                return None;
            }
            wanted.extend(lost_names(&text(&item), lesson.new));
            parts.push(item);
        }
    }
    parts.sort_by_key(|item| item.range.start);
    let definition = |item: &Item| Definition {
        path: home.path.clone(),
        text: text(item),
    };
    let parts = parts
        .iter()
        .map(|item| cited(&definition(item), lesson.old));
    Some(parts.collect::<Vec<_>>().join("\n\n"))
}

/// An enumerator whose enum lives on has given its value to another.
fn is_wholly_lost(header: &Source, item: &Item, lesson: &Lesson) -> bool {
    let mut declared = declarations::of_item(header.text(), item).into_iter();
    declared.all(|own| match own.kind {
        DeclarationKind::Member => true,
        DeclarationKind::Struct | DeclarationKind::Enum => !Api::Tag(own.name).is_in(lesson.new),
        _ => !Api::Name(own.name).is_in(lesson.new),
    })
}
