//! A parameter that one function lost and its sibling gained. The value moves with it.
//!
//! ```diff
//! - prepare(bus); start(bus, 32);
//! + prepare(bus, 32); start(bus);
//! ```

use prequel_syntax::{DeclarationKind, declarations};

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::code::signature::{Parameter, Signature};
use crate::code::typing;
use crate::migration::{Api, Way};
use crate::pattern::rule::{Linked, Rule};

/// The position of the one parameter that the longer signature has and the shorter lacks.
fn extra(longer: &Signature, shorter: &Signature, lesson: &Lesson) -> Option<usize> {
    let layout = shorter.layout(longer, lesson.new);
    let at = layout.iter().position(Option::is_none)?;
    let kept = layout.iter().flatten().copied();
    (longer.parameters.len() == shorter.parameters.len() + 1
        && kept.eq(0..shorter.parameters.len()))
    .then_some(at)
}

fn signatures(api: &Api, lesson: &Lesson) -> Option<(Signature, Signature)> {
    Signature::of(api, lesson.old).zip(Signature::of(api, lesson.new))
}

fn is_same_value(lost: &Parameter, gained: &Parameter, lesson: &Lesson) -> bool {
    let parts = |own: &Parameter| {
        own.name
            .iter()
            .flat_map(|name| name.split('_'))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    typing::is_interchangeable(&lost.ty, &gained.ty, lesson.new)
        && parts(lost).iter().any(|part| parts(gained).contains(part))
}

pub fn ways(lesson: &Lesson) -> Offers {
    let way = rule(lesson).map(|rule| Way::declared(Action::Rewrite(vec![rule])));
    way.map(|way| (Rank::Declared, way)).into_iter().collect()
}

/// The rule for the function that gained the parameter.
fn rule(lesson: &Lesson) -> Option<Rule> {
    let (old, new) = signatures(lesson.api, lesson).filter(|_| lesson.api.container().is_none())?;
    let gained = extra(&new, &old, lesson)?;
    let home = lesson.api.home(lesson.old)?.path;
    let functions = |kernel: &prequel_kernel::Kernel| {
        let all = declarations::of_file(&kernel.file(&home).unwrap_or_default()).into_iter();
        all.filter(|own| own.kind == DeclarationKind::Function)
            .collect::<Vec<_>>()
    };
    let now = functions(lesson.new);
    let mut changed = functions(lesson.old);
    changed.retain(|was| {
        now.iter()
            .any(|own| own.name == was.name && own.signature() != was.signature())
    });
    let mut givers = changed.into_iter().filter_map(|own| {
        let (was, is) = signatures(&Api::Name(own.name.clone()), lesson)?;
        let lost = extra(&was, &is, lesson)
            .filter(|&at| is_same_value(&was.parameters[at], &new.parameters[gained], lesson))?;
        // Both calls must be about one object.
        let shared = |own: &Parameter| {
            old.parameters
                .iter()
                .position(|other| other.ty == own.ty && typing::tag_behind(&own.ty).is_some())
        };
        let hole = |(at, own): (usize, &Parameter)| match shared(own) {
            _ if at == lost => "$value".to_owned(),
            Some(position) => format!("$a{}", position + 1),
            None => format!("$b{}", at + 1),
        };
        let mut holes: Vec<String> = was.parameters.iter().enumerate().map(hole).collect();
        let find = format!("{}({})", own.name, holes.join(", "));
        holes.remove(lost);
        find.contains("$a").then(|| Linked {
            find,
            write: format!("{}({})", own.name, holes.join(", ")),
        })
    });
    let giver = givers
        .next()
        .filter(|first| givers.all(|other| other == *first))?;
    let mut holes: Vec<String> = (1..=old.parameters.len())
        .map(|at| format!("$a{at}"))
        .collect();
    let find = format!("{}({})", lesson.api.name(), holes.join(", "));
    holes.insert(gained, "$value".to_owned());
    Some(Rule {
        with: vec![giver],
        ..Rule::new(find, format!("{}({})", lesson.api.name(), holes.join(", ")))
    })
}
