//! A member that drivers may no longer touch is reached through the functions that wrap it.
//!
//! ```diff
//! - dev->priv = next(dev->priv);
//! + set_priv(dev, next(get_priv(dev)));
//! ```

use prequel_syntax::{DeclarationKind, declarations};

use super::lesson::{Lesson, Offers, Rank};
use super::validity::is_private;
use crate::actions::Action;
use crate::code::signature::Signature;
use crate::code::typing;
use crate::migration::{Api, Way};
use crate::pattern::Pattern;
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};
use crate::pattern::wrappers::wrapper;

pub fn ways(lesson: &Lesson) -> Offers {
    let (Some(container), true) = (lesson.api.container(), lesson.is_gone()) else {
        return Vec::new();
    };
    let home = lesson.api.home(lesson.old);
    let header = home.and_then(|home| lesson.new.file(&home.path));
    let takes_container = |text: &str| {
        Signature::parse(text).is_some_and(|own| {
            let first = own.parameters.first();
            own.parameters.len() <= 2
                && first.is_some_and(|first| typing::tag_behind(&first.ty) == Some(container))
        })
    };
    let mut found: Vec<(String, Rule)> = declarations::of_file(&header.unwrap_or_default())
        .into_iter()
        .filter(|own| own.kind == DeclarationKind::Function && takes_container(&own.text))
        .filter(|own| !Api::Name(own.name.clone()).is_in(lesson.old))
        .filter(|own| !is_private(&own.name, lesson))
        .filter_map(|own| Some((own.name.clone(), rule(lesson, &own.name)?)))
        .collect();
    // An assignment and an address contain a plain access, so their rules must be tried first.
    found.sort_by_key(|(_, rule)| std::cmp::Reverse(rule.find.len()));
    found.dedup();
    let Some((name, _)) = found.last().cloned() else {
        return Vec::new();
    };
    let rules = found.into_iter().map(|(_, rule)| rule).collect();
    let way = Way::declared(Action::Rewrite(rules));
    vec![(Rank::Recipe, way.replaced_by(name))]
}

/// The rule that folds the function's body into a call, if that only reads or sets the member.
fn rule(lesson: &Lesson, function: &str) -> Option<Rule> {
    let wrapper = wrapper(function, lesson.new)?;
    let body = Pattern::parse(&wrapper.body).ok()?.term;
    let is_hole = |term: &Term| term.shape == Shape::Word && term.key.starts_with('$');
    let (access, end) = match (body.operator(), &body.kids[..]) {
        (Some("="), [access, _, value]) if is_hole(value) => (access, ";"),
        (Some("&"), [_, access]) => (access, ""),
        _ => (&body, ""),
    };
    let rule = Rule::new(wrapper.body.clone() + end, wrapper.call(function) + end);
    let is_member = access.shape == Shape::Member
        && is_hole(&access.kids[0])
        && access.kids[1].key == lesson.api.name();
    (is_member && rule.compile().is_ok()).then_some(rule)
}
