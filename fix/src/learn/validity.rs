//! Checks new code against the declarations of a kernel, before any example is asked.

use std::collections::BTreeMap;

use prequel_kernel::Kernel;
use prequel_kernel::signature::macro_parameters;
use prequel_syntax::Type;

use super::lesson::Lesson;
use crate::code::fitting::fits_kernel;
use crate::code::signature::Signature;
use crate::code::uses::globals;
use crate::code::{tokens, typing};
use crate::migration::Api;
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};

/// Two underscores, or `__private`, mark what only the kernel's own core may touch.
pub fn is_private(name: &str, lesson: &Lesson) -> bool {
    let is_marked = || {
        lesson
            .api
            .sibling(name)
            .declarations(lesson.new)
            .iter()
            .any(|found| found.declaration.text.contains("__private"))
    };
    name.starts_with("__") && !lesson.api.name().starts_with("__") || is_marked()
}

/// Whether the new kernel takes what the rule writes, with each hole where its type fits.
pub fn is_sound(rule: &Rule, lesson: &Lesson) -> bool {
    let mut types: BTreeMap<String, Type> = BTreeMap::new();
    let terms = |code: &str| {
        code.split(';')
            .filter_map(|part| Pattern::parse(part).ok())
            .map(|own| own.term)
            .collect::<Vec<_>>()
    };
    for term in rule.edits().iter().flat_map(|(find, _)| terms(find)) {
        types.extend(typed_holes(&term, lesson.api, lesson.old));
    }
    // A value that is at hand is no better than the one of that type which the driver gave.
    let swaps_for_like = rule
        .types
        .values()
        .filter_map(|ty| Type::parse(ty))
        .any(|sought| {
            let mut dropped = rule
                .dropped_holes()
                .into_iter()
                .filter_map(|hole| types.get(&hole));
            dropped.any(|given| typing::is_interchangeable(given, &sought, lesson.new))
        });
    // A statement that only reads a member, or locks it, has other work that must not go with it.
    let deletes_a_reader = rule.write.is_empty()
        && lesson.api.container().is_some()
        && terms(&rule.find)
            .iter()
            .any(|term| term.shape == Shape::Call);
    !swaps_for_like
        && !deletes_a_reader
        && keeps_arguments(rule, lesson)
        && !forgets_assignment(rule)
        && !forgets_work(rule, lesson)
        && !drops_other_flag(rule, lesson)
        && rule.edits().iter().all(|(_, write)| {
            let mut wanted = terms(write)
                .into_iter()
                .flat_map(|term| typed_holes(&term, lesson.api, lesson.new));
            fits_kernel(write, lesson.new).is_ok()
                && wanted.all(|(hole, ty)| {
                    types
                        .get(&hole)
                        .is_none_or(|given| may_pass(given, &ty, lesson))
                })
                && terms(write)
                    .iter()
                    .all(|term| has_members(term, &types, lesson.new))
        })
}

/// A struct that is gone has an issue of its own, after which the value has another type. One
/// number type has several spellings, which differ between architectures.
fn may_pass(given: &Type, wanted: &Type, lesson: &Lesson) -> bool {
    let is_lost = |tag: &str| {
        let tag = Api::Tag(tag.to_owned());
        tag.is_in(lesson.old)
            && !tag.is_in(lesson.new)
            && !super::is_opaque(&tag, lesson.old, lesson.new)
    };
    let points_to_number = |ty: &Type| {
        ty.target()
            .is_some_and(|it| typing::is_integer(it, lesson.new))
    };
    typing::fits(given, wanted, lesson.new)
        || points_to_number(given) && points_to_number(wanted)
        || typing::tag_behind(given).is_some_and(is_lost) && typing::tag_behind(wanted).is_some()
}

/// A parameter that is as it was must be given what it was given. An author who changed that
/// argument too had reasons of their own.
fn keeps_arguments(rule: &Rule, lesson: &Lesson) -> bool {
    let arguments = |code: &str| {
        let term = Pattern::parse(code).ok()?.term;
        let call = term
            .all()
            .into_iter()
            .find(|part| part.callee() == Some(lesson.api.name()));
        Some(call?.kids[1..].to_vec())
    };
    let signatures = lesson.signatures();
    let (Some((old, new)), Some(before), Some(after)) =
        (signatures, arguments(&rule.find), arguments(&rule.write))
    else {
        return true;
    };
    let layout = old.layout(&new, lesson.new);
    (new.parameters.iter().zip(layout).zip(&after)).all(|((now, from), given)| {
        let kept = from.filter(|&from| {
            let was = &old.parameters[from];
            was.name == now.name && typing::is_interchangeable(&was.ty, &now.ty, lesson.new)
        });
        kept.and_then(|from| before.get(from))
            .is_none_or(|was| was.is_same(given))
    })
}

/// A flag that stood beside the API has a fate of its own, which its own migration knows.
fn drops_other_flag(rule: &Rule, lesson: &Lesson) -> bool {
    let names = |code: &str| -> Vec<Api> {
        let found = globals(&tokens::of(code.as_bytes())).into_iter();
        found.map(|(_, api)| api).collect()
    };
    let (old, new) = (names(&rule.find), names(&rule.write));
    Pattern::parse(&rule.find).is_ok_and(|find| find.term.operator() == Some("|"))
        && new.iter().all(|api| old.contains(api))
        && old
            .iter()
            .any(|api| api != lesson.api && !new.contains(api))
}

/// A function without a result is there for its work, which a mere value does not do.
fn forgets_work(rule: &Rule, lesson: &Lesson) -> bool {
    let is_procedure =
        Signature::of(lesson.api, lesson.old).is_some_and(|it| typing::is_void(&it.returns));
    let write = tokens::of(rule.write.as_bytes());
    let does_work = write
        .iter()
        .any(|word| tokens::is_write(word) || word.is("("));
    is_procedure
        && lesson.api.container().is_none()
        && rule.find.contains('(')
        && !write.is_empty()
        && !does_work
}

/// `$a = f();` must not become `f();`, since later code would read a variable that was never set.
fn forgets_assignment(rule: &Rule) -> bool {
    Pattern::parse(&rule.find).is_ok_and(|find| {
        let term = find.term;
        term.is_assignment() && rule.dropped_holes().contains(&term.kids[0].key)
    })
}

/// Whether the new kernel has the name, and it is of a sort that could take the API's place.
pub fn can_stand_for(name: &str, lesson: &Lesson) -> bool {
    let other = Api::named(name);
    let is_called = |api: &Api, kernel| {
        Signature::of(api, kernel).is_some() || macro_parameters(api, kernel).is_some()
    };
    match lesson.api {
        // Where the name lives on, an unlike one is only what some authors wrote around it.
        Api::Name(own)
            if !lesson.is_gone() && super::similar::likeness(own, name) < super::voting::ALIKE =>
        {
            false
        }
        Api::Name(_) => {
            let is_constant = !lesson.api.name().contains(char::is_lowercase)
                && !is_called(lesson.api, lesson.old);
            other.is_in(lesson.new) && !(is_constant && is_called(&other, lesson.new))
        }
        // A table's next line often takes the place of a callback that was deleted.
        _ if lesson.api.sibling(name).is_in(lesson.new) => {
            let signatures = Signature::of(lesson.api, lesson.old)
                .zip(Signature::of(&lesson.api.sibling(name), lesson.new));
            let mut words = lesson.api.name().split('_');
            words.any(|word| name.contains(word))
                || signatures.is_none_or(|(old, new)| old.has_types_of(&new, lesson.new))
        }
        _ if super::nesting::has_moved_inwards(lesson) => false,
        // A general helper, such as `clear_bit`, is only a part of what took a member's place.
        _ => {
            let takes_owner = Signature::of(&other, lesson.new).is_some_and(|own| {
                (own.parameters.iter())
                    .any(|own| typing::tag_behind(&own.ty) == lesson.api.container())
            });
            other.is_in(lesson.new)
                && (takes_owner
                    || super::similar::likeness(lesson.api.name(), name) >= super::voting::ALIKE)
        }
    }
}

/// The holes whose types follow from where they stand.
fn typed_holes(term: &Term, api: &Api, kernel: &Kernel) -> Vec<(String, Type)> {
    // Only the first member of the API's name is the API. Another struct may have a namesake.
    let own = term.all().into_iter().find(|part| {
        part.shape == Shape::Mark && part.key.trim_start_matches(['.', ' ']) == api.name()
    });
    let is_own = |name: &Term| own.is_some_and(|own| std::ptr::eq(own, name));
    let mut found = Vec::new();
    for part in term.all() {
        if let Some(signature) = part
            .callee()
            .and_then(|name| Signature::of(&Api::named(name), kernel))
        {
            let is_macro = macro_parameters(&Api::Name(part.kids[0].key.clone()), kernel).is_some();
            let pairs = part.kids[1..]
                .iter()
                .zip(signature.parameters)
                .filter(|_| !is_macro);
            found.extend(pairs.map(|(argument, parameter)| (argument.key.clone(), parameter.ty)));
        }
        let member = |name: &str| api.sibling(name.trim_start_matches(['.', ' '])).ty(kernel);
        match (part.shape, &part.kids[..], api.container()) {
            (Shape::Member, [base, name], Some(tag)) if is_own(name) => {
                found.push((
                    base.key.clone(),
                    Type::Pointer(Type::Struct(tag.to_owned()).into()),
                ));
            }
            (Shape::Initializer, [.., name, value], Some(_)) => {
                found.extend(member(&name.key).map(|ty| (value.key.clone(), ty)))
            }
            (Shape::Binary, [left, _, value], Some(_))
                if part.operator() == Some("=") && left.shape == Shape::Member =>
            {
                found.extend(member(&left.kids[1].key).map(|ty| (value.key.clone(), ty)));
            }
            _ => {}
        }
    }
    found.retain(|(key, _)| key.starts_with('$') && !key.starts_with("$$"));
    found
}

/// Whether each `$hole->member` is a member of the hole's struct.
fn has_members(term: &Term, types: &BTreeMap<String, Type>, kernel: &Kernel) -> bool {
    term.all()
        .into_iter()
        .filter(|part| part.shape == Shape::Member)
        .all(|access| {
            let tag = types.get(&access.kids[0].key).and_then(typing::tag_behind);
            let members = tag.map(|tag| kernel.members(tag)).unwrap_or_default();
            members.is_empty()
                || members
                    .iter()
                    .any(|found| found.declaration.name == access.kids[1].key)
        })
}
