//! A constant that the other kernel lacks is carried along, unless its number means something else
//! there.
//!
//! ```diff
//!   regmap_write(map, CHIP_SOFT_WAKEUP, 0);
//! + #define CHIP_SOFT_WAKEUP 0x60  /* in kernel-compat.h */
//! ```

use std::collections::BTreeMap;

use prequel_kernel::{Definition, Kernel};
use prequel_syntax::condition::{self, Macro};
use prequel_syntax::{DeclarationKind, ItemKind, declarations, words};

use super::carrying::{carried_code, cited};
use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::carry::Carry;
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::{Api, Way};
use crate::pattern::wrappers::definition;

/// A header with this many constants for each function describes a device, and no interface.
const CONSTANTS_FOR_A_FUNCTION: usize = 20;

/// The constants of one header. Each has its value, or else the code that gives it.
type Values = BTreeMap<String, String>;

pub fn ways(lesson: &Lesson) -> Offers {
    let way = (lesson.is_gone() && is_constant(lesson)).then(|| way(lesson));
    Vec::from_iter(way.flatten().map(|way| (Rank::LastResort, way)))
}

pub fn is_constant(lesson: &Lesson) -> bool {
    let found = lesson.api.declarations(lesson.old);
    let is_bare =
        || definition(lesson.api.name(), lesson.old).is_some_and(|it| !it.text.contains('('));
    found.first().is_some_and(|it| match it.declaration.kind {
        DeclarationKind::Enumerator => true,
        DeclarationKind::Macro => is_bare() || super::flags::is_flag(lesson),
        _ => false,
    })
}

fn way(lesson: &Lesson) -> Option<Way> {
    let (name, home) = (
        lesson.api.name(),
        lesson.api.declarations(lesson.old).remove(0),
    );
    // A kernel ignores a flag or a case that it does not know. Only a device can still want one.
    let is_for_device = lesson.is_backport && describes_a_device(&home.path, lesson.old);
    let code = match home.declaration.kind {
        DeclarationKind::Enumerator if is_for_device => {
            let value = values_in(&home.path, lesson.old).remove(name)?;
            let (path, text) = (home.path, format!("#define {name} {value}"));
            cited(&Definition { path, text }, lesson.old)
        }
        DeclarationKind::Macro if is_for_device || !super::flags::is_flag(lesson) => {
            carried_code(lesson)?
        }
        _ => return None,
    };
    let way = Way::proven(Action::Carry(Carry { code }));
    // Two devices may well have one number for a register or a product.
    let is_numbered_apart = is_for_device && home.declaration.kind == DeclarationKind::Macro;
    Some(
        match rival(name, lesson.old, lesson.new).filter(|_| !is_numbered_apart) {
            Some(other) => way.doubted(
                true,
                format!(
                    "The number of `{name}` may now stand for something else, as `{other}` shows."
                ),
            ),
            None => way.to_review(format!(
                "`{name}` keeps its value. See that {} means the same by it.",
                lesson.new.name()
            )),
        },
    )
}

fn describes_a_device(path: &str, kernel: &Kernel) -> bool {
    use DeclarationKind::{Enumerator, Function, Macro};
    let all = declarations::of_file(&kernel.file(path).unwrap_or_default());
    let count =
        |kinds: &[DeclarationKind]| all.iter().filter(|it| kinds.contains(&it.kind)).count();
    CONSTANTS_FOR_A_FUNCTION * count(&[Function]) <= count(&[Macro, Enumerator])
}

/// A constant of the same family that has this one's number in `new`, or that has moved.
pub fn rival(name: &str, old: &Kernel, new: &Kernel) -> Option<String> {
    let home = Api::named(name).home(old)?;
    let (mut was, now) = (values_in(&home.path, old), values_in(&home.path, new));
    let own = was.remove(name)?;
    let family = name.rsplit_once('_').map_or(name, |(family, _)| family);
    let is_kin = |other: &str| {
        let found = Api::named(other).declarations(new);
        let of_enum = &home.declaration.container;
        other.starts_with(family)
            || of_enum.is_some() && found.iter().any(|it| it.declaration.container == *of_enum)
    };
    let is_rival = |(other, value): &(String, String)| {
        let before = was.get(other);
        (*value == own && before != Some(value)
            || before.is_some_and(|it| it != value && is_number(it) && is_number(value)))
            && is_kin(other)
    };
    now.into_iter().find(is_rival).map(|(other, _)| other)
}

fn is_number(value: &str) -> bool {
    value.parse::<i64>().is_ok()
}

fn values_in(path: &str, kernel: &Kernel) -> Values {
    let header = Source::whole(path, &kernel.file(path).unwrap_or_default());
    let (mut values, mut known) = (Values::new(), Vec::<Macro>::new());
    for item in header.items() {
        let all = words::read(header.text(), item.range.clone());
        match (item.kind, &all[..]) {
            (ItemKind::Define, [_, name, body @ ..])
                if body.first().is_some_and(|it| it.spaced) =>
            {
                let code = words::join(body);
                let value = condition::value(&code, &known).map_or(code, |it| it.to_string());
                values.insert(name.string(), value);
            }
            (ItemKind::Declaration, [keyword, ..]) if keyword.is("enum") => {
                let open = all
                    .iter()
                    .position(|word| word.is("{"))
                    .unwrap_or(all.len());
                let mut next = Some(0);
                for part in words::split(&all, words::inside(&all, open), ",") {
                    let (name, value) = match &all[part] {
                        [name] => (name.string(), next),
                        [name, equals, code @ ..] if equals.is("=") => {
                            (name.string(), condition::value(&words::join(code), &known))
                        }
                        _ => break,
                    };
                    next = value.and_then(|value| value.checked_add(1));
                    known.extend(value.and_then(|value| Macro::parse(&format!("{name} {value}"))));
                    values.extend(value.map(|value| (name, value.to_string())));
                }
            }
            _ => {}
        }
    }
    values.retain(|name, _| tokens::is_name(name));
    values
}
