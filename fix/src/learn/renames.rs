//! Finds a renaming from the declarations: a name that the new kernel has where the old one was,
//! with the same type or the same definition.
//!
//! ```diff
//! - del_timer_sync(&beat);
//! + timer_delete_sync(&beat);
//! ```

use prequel_kernel::{Found, Kernel, has_same_members};
use prequel_syntax::types::Definitions;
use prequel_syntax::{Declaration, DeclarationKind, declarations};

use super::lesson::{Lesson, Offers, Rank, by_frequency};
use super::replay::{is_contradicted, support};
use super::similar::likeness;
use super::validity::is_private;
use crate::actions::Action;
use crate::actions::rename::Rename;
use crate::code::tokens;
use crate::migration::{Api, Basis, Safety, Way};
use crate::pattern::wrappers::definition;

/// With the same type, a name this much like the old one is its renaming,
const ALIKE: f64 = 0.45;
/// and with this much, nobody needs to look.
pub const PLAINLY_ALIKE: f64 = 0.7;

pub fn ways(lesson: &Lesson) -> Offers {
    let Some(was) = lesson.api.home(lesson.old).filter(|_| lesson.is_gone()) else {
        return Vec::new();
    };
    let offer = |rank, basis, safety, to: &str| {
        (
            rank,
            Way::new(basis, safety, Action::Rename(Rename { to: to.to_owned() })).replaced_by(to),
        )
    };
    let by_examples = by_frequency(lesson.sightings.iter().filter_map(|own| own.renamed()));
    let is_type = matches!(
        was.declaration.kind,
        DeclarationKind::Struct | DeclarationKind::Enum | DeclarationKind::Typedef
    );
    let mut found = newcomers(lesson.api, &was, lesson.old, lesson.new);
    found.extend(retyped_namesakes(lesson));
    found.retain(|own| !is_private(&own.name, lesson));
    if is_type {
        let agreed = by_examples
            .first()
            .filter(|(_, count)| 2 * count > lesson.sightings.len())
            .map(|(name, _)| name.clone());
        let names = agreed
            .iter()
            .cloned()
            .chain(found.iter().map(|own| own.name.clone()));
        let is_same = |name: &String| {
            lesson.api.sibling(name).is_in(lesson.new)
                && (was.declaration.kind == DeclarationKind::Typedef
                    && agreed.as_ref() == Some(name)
                    || has_same_members(lesson.api.name(), name, lesson.old, lesson.new))
        };
        let best = names.into_iter().find(is_same);
        if let (None, Some((to, count))) = (&best, by_examples.first())
            && *count > 2
            && 10 * count >= 9 * lesson.sightings.len()
            && lesson.api.sibling(to).is_in(lesson.new)
            && !lesson.api.sibling(to).is_in(lesson.old)
        {
            let (rank, way) = offer(Rank::Agreed, Basis::Examples, Safety::Likely, to);
            let check = format!("`{to}` took its place, and has other members.");
            return vec![(rank, way.to_review(check))];
        }
        let basis = if best == agreed {
            Basis::Examples
        } else {
            Basis::Declarations
        };
        // A struct that lost members on the way may need more than its new name, as a recipe knows.
        let rank = |to: &str| {
            let mut members = lesson.old.members(lesson.api.name()).into_iter();
            match members.all(|it| lesson.new.member(to, &it.declaration.name).is_some()) {
                true => Rank::Agreed,
                false => Rank::Recipe,
            }
        };
        return best
            .map(|to| offer(rank(&to), basis, Safety::Likely, &to))
            .into_iter()
            .collect();
    }
    if let Some(twin) = found
        .iter()
        .find(|own| has_same_definition(lesson, &own.name))
    {
        return vec![offer(
            Rank::Proven,
            Basis::Definition,
            Safety::Exact,
            &twin.name,
        )];
    }
    found.retain(|own| {
        own.signature().replace(&own.name, "")
            == was.declaration.signature().replace(lesson.api.name(), "")
    });
    found.retain(|own| !own.text.starts_with("#define") || own.text.contains('('));
    found.retain(|own| !super::similar::is_opposite(lesson.api.name(), &own.name));
    let fit = |own: &Declaration| likeness(lesson.api.name(), &own.name);
    found.sort_by(|left, right| fit(right).total_cmp(&fit(left)));
    let best = match &found[..] {
        [only]
            if fit(only) >= ALIKE
                || lesson.api.container().is_some() && is_in_place(lesson, only) =>
        {
            only
        }
        [best, next, ..] if fit(best) >= ALIKE && fit(best) > fit(next) + 0.1 => best,
        _ => return Vec::new(),
    };
    let (rank, mut way) = offer(
        Rank::Declared,
        Basis::Declarations,
        Safety::Likely,
        &best.name,
    );
    if fit(best) < PLAINLY_ALIKE || found.len() > 1 {
        way = way.to_review(format!(
            "Only its type and place say that `{}` took over from `{}`.",
            best.name,
            lesson.api.name()
        ));
        // A guess that most authors did not share may be an unrelated newcomer.
        way.by_choice =
            support(lesson, &way.action).is_some_and(|(own, _)| 2 * own.agreeing < own.sites);
    }
    (!is_contradicted(lesson, &way.action))
        .then_some((rank, way))
        .into_iter()
        .collect()
}

/// The members with a like name that both kernels have, with different types. A callback's new
/// form often comes as `probe_new`, and takes the name `probe` once the old form has no users.
fn retyped_namesakes(lesson: &Lesson) -> Vec<Declaration> {
    let members = lesson.api.container().map(|tag| lesson.new.members(tag));
    let is_heir = |own: &Declaration| {
        let sibling = lesson.api.sibling(&own.name);
        likeness(lesson.api.name(), &own.name) >= ALIKE
            && sibling.is_in(lesson.old)
            && sibling.has_changed(lesson.old, lesson.new)
    };
    let all = members.into_iter().flatten().map(|found| found.declaration);
    all.filter(is_heir).collect()
}

/// What the API's header or struct declares now, of the same sort, that the old kernel lacked.
pub fn newcomers(api: &Api, was: &Found, old: &Kernel, new: &Kernel) -> Vec<Declaration> {
    let mut all = match api.container() {
        Some(container) => new
            .members(container)
            .into_iter()
            .map(|found| found.declaration)
            .collect(),
        None => declarations::of_file(&new.file(&was.path).unwrap_or_default()),
    };
    let before = declarations::of_file(&old.file(&was.path).unwrap_or_default());
    let is_callable = |kind| matches!(kind, DeclarationKind::Function | DeclarationKind::Macro);
    all.retain(|own| {
        own.kind == was.declaration.kind
            || is_callable(own.kind) && is_callable(was.declaration.kind)
    });
    all.retain(|own| own.container == was.declaration.container);
    all.retain(|own| {
        !before
            .iter()
            .any(|known| known.name == own.name && known.container == own.container)
    });
    all.retain(|own| !api.sibling(&own.name).is_in(old));
    all.dedup_by(|left, right| left.name == right.name);
    all
}

/// Whether the two definitions differ only in the name. For constants, the names must be alike too.
fn has_same_definition(lesson: &Lesson, other: &str) -> bool {
    let name = lesson.api.name();
    let body = |name: &str, kernel| {
        let text = definition(name, kernel)?.text;
        Some(
            tokens::of(text.as_bytes())
                .iter()
                .filter(|word| !word.is(name))
                .map(|word| word.string())
                .collect::<Vec<_>>(),
        )
    };
    let is_telling =
        |words: &Vec<String>| words.len() > 12 || likeness(name, other) >= PLAINLY_ALIKE;
    let old = body(name, lesson.old)
        .filter(is_telling)
        .filter(|_| lesson.api.container().is_none());
    old.is_some() && old == body(other, lesson.new)
}

/// Whether the new member has a neighbour that the old one had.
fn is_in_place(lesson: &Lesson, new: &Declaration) -> bool {
    let neighbours = |name: &str, kernel: &Kernel| {
        let all = kernel.members(lesson.api.container()?);
        let at = all.iter().position(|own| own.declaration.name == name)?;
        Some(
            [at.wrapping_sub(1), at + 1]
                .map(|at| all.get(at).map(|own| own.declaration.name.clone())),
        )
    };
    let is_distinct = new
        .ty()
        .is_some_and(|ty| crate::code::typing::tag_behind(&ty).is_some());
    let sides = neighbours(lesson.api.name(), lesson.old).zip(neighbours(&new.name, lesson.new));
    is_distinct && sides.is_some_and(|(was, now)| was[0] == now[0] || was[1] == now[1])
}
