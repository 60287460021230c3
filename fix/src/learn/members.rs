//! What the declarations of a struct say of one member: it has a new type, moved, or went.
//!
//! ```diff
//! - n = queue->size;
//! + n = queue->limits.size;
//! ```

use prequel_kernel::Kernel;
use prequel_syntax::types::resolve;
use prequel_syntax::{DeclarationKind, Type, declarations};

use super::lesson::{Lesson, Offers, Rank};
use super::nesting::has_moved_inwards;
use crate::actions::Action;
use crate::actions::matching::Match;
use crate::actions::retype::Retype;
use crate::code::signature::Signature;
use crate::code::{tokens, typing};
use crate::migration::{Api, Way};
use crate::pattern::rule::Rule;

pub fn ways(lesson: &Lesson) -> Offers {
    let ty = |kernel| lesson.api.ty(kernel);
    let (Some(container), Some(was)) = (lesson.api.container(), ty(lesson.old)) else {
        return Vec::new();
    };
    let declared = |action| Way::declared(action);
    if let Some(now) = ty(lesson.new) {
        let is_followed = was.callable().is_none()
            && was != now
            && typing::is_interchangeable(&was, &now, lesson.new);
        let retype = Retype {
            was: was.to_string(),
            now: now.to_string(),
            argument: None,
        };
        let followed = is_followed.then(|| (Rank::Declared, declared(Action::Retype(retype))));
        let unwrapped = unwrapped(lesson, &was, &now).map(|way| (Rank::LastResort, way));
        return followed.into_iter().chain(unwrapped).collect();
    }
    if !lesson.is_gone() || !Api::Tag(container.to_owned()).is_in(lesson.new) {
        return Vec::new();
    }
    let name = lesson.api.name();
    let mut offers = Offers::new();
    if let Some((home, member)) = other_home(lesson) {
        let new = format!("{home}.{member}");
        let check = format!(
            "The callback is now `{new}`. See that the kernel calls it at the same point, and asks the same of it."
        );
        offers.push((
            Rank::Declared,
            declared(Action::Steps(Match::moving_entry(name, &home, &member)))
                .replaced_by(new)
                .to_review(check),
        ));
    }
    let setting = |value: &str| {
        [
            Rule::new(format!(".{name} = {value}"), ""),
            Rule::new(format!("$a->{name} = {value};"), ""),
        ]
    };
    let unset = Action::Rewrite(
        ["NULL", "0"]
            .map(|zero| Rule::new(format!(".{name} = {zero}"), ""))
            .into(),
    );
    let check = format!(
        "`{}` is gone, and is no longer set. See that nothing else must now be told of it.",
        lesson.api
    );
    let mut deletion = declared(Action::Rewrite(setting("$b").into())).to_review(check);
    // A new member of the same type, or authors who wrote something else, suggest that the value is
    // still wanted somewhere.
    let is_heir = |found: &prequel_kernel::Found| {
        let own = &found.declaration;
        (own.ty().as_ref() == Some(&was) || own.name.contains(name))
            && !lesson.api.sibling(&own.name).is_in(lesson.old)
    };
    let converted = lesson
        .sightings
        .iter()
        .filter(|own| own.partner.is_some())
        .count();
    deletion.by_choice = !offers.is_empty()
        || has_moved_inwards(lesson)
        || lesson.is_backport
        || 2 * converted > lesson.sightings.len()
        || lesson.new.members(container).iter().any(is_heir);
    offers.extend([
        (Rank::Declared, declared(unset)),
        (Rank::LastResort, deletion),
    ]);
    offers
}

/// The member became a struct that holds nothing but its old value.
fn unwrapped(lesson: &Lesson, was: &Type, now: &Type) -> Option<Way> {
    let wrapper = resolve(now.clone(), lesson.new);
    let [only] = &lesson.new.members(wrapper.tag()?)[..] else {
        return None;
    };
    let (name, inner) = (lesson.api.name(), &only.declaration.name);
    let is_same = typing::is_same(was, &only.declaration.ty()?, lesson.new);
    let rule = Rule::new(format!("$a->{name}"), format!("$a->{name}.{inner}"));
    let way = Way::declared(Action::Rewrite(vec![rule]));
    let check = format!(
        "`{}` is now a `{now}`, and the edit reaches into it. See whether that type has accessors.",
        lesson.api
    );
    (is_same && !inner.starts_with("__")).then(|| way.to_review(check))
}

/// The one member of a struct in the same folder that takes a callback of this very signature.
fn other_home(lesson: &Lesson) -> Option<(String, String)> {
    let old = Signature::of(lesson.api, lesson.old)?;
    let tags: Vec<&str> = old
        .parameters
        .iter()
        .filter_map(|own| typing::tag_behind(&own.ty))
        .collect();
    let home = lesson.api.home(lesson.old)?.path;
    let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    // One common type of parameter says too little.
    let neighbours = lesson
        .new
        .public_headers()
        .into_iter()
        .filter(|path| tags.len() > 1 && folder(path) == folder(&home));
    let texts = neighbours
        .filter_map(|path| lesson.new.file(&path))
        .filter(|text| tags.iter().all(|tag| tokens::mentions(text, tag)));
    let mut found = texts
        .flat_map(|text| declarations::of_file(&text))
        .filter_map(|own| {
            let container = own.container.clone().filter(|tag| {
                own.kind == DeclarationKind::Member && Some(&**tag) != lesson.api.container()
            })?;
            let fits = Signature::parse(&own.text)?.has_types_of(&old, lesson.new)
                && super::similar::likeness(&own.name, lesson.api.name()) >= 0.4;
            fits.then_some((container, own.name))
        });
    found.next().filter(|_| found.next().is_none())
}

/// How to get from a pointer to one struct to a value of another type, if exactly one member is of it.
pub fn path_between(hole: &str, from: &Type, to: &Type, kernel: &Kernel) -> Option<String> {
    typing::tag_behind(to)?;
    let same = |ty: &Type| typing::without_const(ty) == typing::without_const(to);
    let mut paths = kernel
        .members(from.target()?.tag()?)
        .into_iter()
        .filter_map(|found| {
            let (ty, name) = (found.declaration.ty()?, &found.declaration.name);
            let is_embedded = same(&Type::Pointer(ty.clone().into()));
            (!name.starts_with("__") && (same(&ty) || is_embedded))
                .then(|| format!("{}{hole}->{name}", if is_embedded { "&" } else { "" }))
        });
    paths.next().filter(|_| paths.next().is_none())
}
