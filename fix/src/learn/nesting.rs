//! A member that moved into a struct within its own.
//!
//! ```c
//! can->data_bitrate_const = rates;    =>    can->fd.data_bitrate_const = rates;
//! ```

use prequel_kernel::{Found, Kernel};
use prequel_syntax::Type;

use super::lesson::{Lesson, Offers, Rank};
use super::replay::is_contradicted;
use crate::actions::Action;
use crate::code::{tokens, typing};
use crate::migration::{Api, Way};
use crate::pattern::rule::Rule;

/// A member of the container that now has the lost one inside it.
struct Home {
    outer: String,
    /// The struct of `outer`.
    tag: String,
    inner: String,
}

pub fn ways(lesson: &Lesson) -> Offers {
    let mut homes = homes(lesson);
    homes.retain(|home| !is_contradicted(lesson, &way_to(lesson, home).action));
    let mut counted: Vec<(usize, Home)> = (homes.into_iter())
        .map(|home| (followers(lesson, &home), home))
        .collect();
    counted.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let all: usize = counted.iter().map(|(count, _)| count).sum();
    match &counted[..] {
        [(_, only)] => vec![(Rank::Declared, way_to(lesson, only))],
        [(count, first), ..] if *count > 1 && 4 * count >= 3 * all => {
            vec![(Rank::Agreed, way_to(lesson, first))]
        }
        several => {
            let names: Vec<&str> = several.iter().map(|(_, home)| &*home.outer).collect();
            let check = format!(
                "`{}` is now in each of `{}`. See that the edit takes the right one.",
                lesson.api.name(),
                names.join("`, `")
            );
            let doubted = |(_, home): &(usize, Home)| way_to(lesson, home).to_review(&check);
            (several.iter().map(|it| (Rank::Declared, doubted(it)))).collect()
        }
    }
}

/// The reverse, as in a backport: the lost member is a struct, whose own members its holder has.
pub fn flattened(lesson: &Lesson) -> Offers {
    let outer = lesson.api.name();
    let rules = |(inner, flat): (String, String)| {
        [
            Rule::new(format!("$a->{outer}.{inner}"), format!("$a->{flat}")),
            Rule::new(format!(".{outer}.{inner} = $a"), format!(".{flat} = $a")),
        ]
    };
    let rules: Vec<Rule> = flat_names(lesson.api, lesson.old, lesson.new)
        .into_iter()
        .flat_map(rules)
        .collect();
    let way = Way::declared(Action::Rewrite(rules.clone()));
    Vec::from_iter((!rules.is_empty()).then_some((Rank::Proven, way)))
}

/// Each member within a lost member, with the name that it has in the holder itself.
pub fn flat_names(api: &Api, old: &Kernel, new: &Kernel) -> Vec<(String, String)> {
    let ty = |api: &Api, kernel| api.ty(kernel);
    let whole = ty(api, old).filter(|_| api.container().is_some() && !api.is_in(new));
    let members = whole
        .as_ref()
        .and_then(Type::tag)
        .map(|tag| old.members(tag));
    let flat_name = |inner: Found| {
        let (was, name) = (inner.declaration.ty()?, inner.declaration.name);
        let is_it = |flat: &String| {
            let flat = api.sibling(flat);
            !flat.is_in(old)
                && ty(&flat, new).is_some_and(|now| typing::is_interchangeable(&was, &now, new))
        };
        let flat = [format!("{}_{name}", api.name()), name.clone()]
            .into_iter()
            .find(is_it)?;
        Some((name, flat))
    };
    members
        .into_iter()
        .flatten()
        .filter_map(flat_name)
        .collect()
}

pub fn has_moved_inwards(lesson: &Lesson) -> bool {
    !homes(lesson).is_empty()
}

fn way_to(lesson: &Lesson, Home { outer, inner, .. }: &Home) -> Way {
    let name = lesson.api.name();
    let rules = vec![
        Rule::new(format!("$a->{name}"), format!("$a->{outer}.{inner}")),
        Rule::new(format!(".{name} = $a"), format!(".{outer}.{inner} = $a")),
    ];
    Way::declared(Action::Rewrite(rules))
}

/// The name may have lost the part that is now the outer member's.
fn homes(lesson: &Lesson) -> Vec<Home> {
    let was = (lesson.api.declarations(lesson.old).first()).and_then(|it| it.declaration.ty());
    let (Some(container), Some(was), true) = (lesson.api.container(), was, lesson.is_gone()) else {
        return Vec::new();
    };
    let home_in = |outer: &Found| {
        let (own, name) = (&outer.declaration.name, lesson.api.name());
        let tag = outer.declaration.ty()?.tag()?.to_owned();
        let short = name.strip_prefix(&format!("{own}_"));
        short.into_iter().chain([name]).find_map(|name| {
            let inner = Api::member(&tag, name);
            let ty = inner.ty(lesson.new)?;
            typing::is_interchangeable(&was, &ty, lesson.new).then(|| Home {
                outer: own.clone(),
                tag: tag.clone(),
                inner: name.to_owned(),
            })
        })
    };
    let members = lesson.new.members(container);
    let found = members.iter().filter_map(home_in);
    found.filter(|home| !home.outer.starts_with("__")).collect()
}

/// How many uses in the examples went there, of this member or of one that moved with it.
fn followers(lesson: &Lesson, home: &Home) -> usize {
    let inner = lesson.new.members(&home.tag).into_iter();
    let moved: Vec<String> = (inner.map(|found| found.declaration.name))
        .filter(|name| lesson.api.sibling(name).is_lost(lesson.old, lesson.new))
        .filter(|name| lesson.api.sibling(name).is_in(lesson.old))
        .collect();
    let uses = |example: &super::Example| -> usize {
        let had = moved
            .iter()
            .filter(|it| tokens::mentions(&example.before, it));
        had.map(|name| {
            tokens::occurrences(&example.after, &format!("{}.{name}", home.outer)).count()
        })
        .sum()
    };
    lesson.examples.iter().map(uses).sum()
}
