//! A function takes a value of another type, and a recipe says how to get one.
//!
//! Authors mostly convert their own variables instead, so their examples show no rule for this.
//!
//! ```diff
//! - write_out(page);
//! + write_out(page_folio(page));
//! ```

use std::sync::LazyLock;

use prequel_syntax::Type;
use serde::Deserialize;

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::code::fitting::fits_kernel;
use crate::code::typing;
use crate::migration::{Basis, Safety, Way};
use crate::pattern::rule::Rule;

const VALUE: &str = "$value";
/// Each changed parameter multiplies the forms of a call.
const MOST_RULES: usize = 48;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Conversion {
    /// `None` for a parameter that is new.
    from: Option<String>,
    to: String,
    find: Option<String>,
    write: String,
    check: Option<String>,
}

static CONVERSIONS: LazyLock<Vec<Conversion>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        conversion: Vec<Conversion>,
    }
    let text = include_str!("../../recipes/values/conversions.toml");
    let file: File = toml::from_str(text).expect("valid conversions");
    file.conversion
});

pub fn ways(lesson: &Lesson) -> Offers {
    let is_changed_function = lesson.api.is_code() && !lesson.is_gone();
    let rules = (lesson.uses_recipes && is_changed_function).then(|| rules(lesson));
    let rules = rules.flatten().filter(|rules| !rules.is_empty());
    let way = rules.map(|rules| Way::new(Basis::Recipe, Safety::Likely, Action::Rewrite(rules)));
    Vec::from_iter(way.map(|way| (Rank::LastResort, way)))
}

/// The code that makes a `to` of any `from`, if that needs no review.
pub fn sure(lesson: &Lesson, value: &str, from: &Type, to: &Type) -> Option<String> {
    let is_sure = |own: &&Conversion| own.find.is_none() && own.check.is_none();
    let mut all = leading_to(lesson, to).filter(is_sure);
    let own = all.find(|own| lesson.uses_recipes && own.is_from(Some(from)))?;
    Some(own.argument(value).after)
}

fn is_spelt(text: &str, ty: &Type) -> bool {
    Type::parse(text) == Some(typing::without_const(ty))
}

fn leading_to(lesson: &Lesson, ty: &Type) -> impl Iterator<Item = &'static Conversion> {
    let all = CONVERSIONS.iter();
    all.filter(|own| is_spelt(&own.to, ty) && fits_kernel(&own.write, lesson.new).is_ok())
}

/// One way to give a parameter its value.
#[derive(Clone, Default)]
struct Argument {
    /// What the driver passes for it, if anything.
    before: Option<String>,
    after: String,
    /// The hole that `before` is, and the type that it must have.
    typed: Option<(String, String)>,
    check: Option<String>,
}

impl Conversion {
    fn is_from(&self, ty: Option<&Type>) -> bool {
        match (&self.from, ty) {
            (Some(own), Some(ty)) => is_spelt(own, ty),
            (own, ty) => own.is_none() && ty.is_none(),
        }
    }

    fn argument(&self, hole: &str) -> Argument {
        let given = || self.find.clone().unwrap_or(hole.to_owned());
        // The compiler may have been given the new type already, at a use that it did not report.
        let ty = self.from.clone().filter(|_| self.find.is_none());
        Argument {
            before: self.from.is_some().then(given),
            after: self.write.replace(VALUE, hole),
            typed: ty.map(|ty| (hole.to_owned(), ty)),
            check: self.check.clone(),
        }
    }
}

/// The ways to give a parameter of type `now`, for which the old kernel took a `was` or nothing.
fn arguments(lesson: &Lesson, hole: &str, was: Option<&Type>, now: &Type) -> Vec<Argument> {
    let as_it_is = Argument {
        before: Some(hole.to_owned()),
        after: hole.to_owned(),
        ..Argument::default()
    };
    if was.is_some_and(|was| typing::fits(was, now, lesson.new)) {
        return vec![as_it_is];
    }
    let mut known: Vec<&Conversion> = leading_to(lesson, now).collect();
    if !known.iter().any(|own| own.is_from(was)) {
        return Vec::new();
    }
    // A driver's branch for a kernel between the two passes a new parameter in an earlier type.
    known.retain(|own| was.is_none() || own.is_from(was));
    let mut all: Vec<Argument> = known.iter().map(|own| own.argument(hole)).collect();
    all.push(Argument {
        typed: Some((hole.to_owned(), now.to_string())),
        ..as_it_is
    });
    all.sort_by_key(|own| own.before.is_none());
    all
}

/// `None` unless all the old parameters stay, in their order.
fn rules(lesson: &Lesson) -> Option<Vec<Rule>> {
    let (old, new) = lesson.signatures()?;
    let layout = old.layout(&new, lesson.new);
    if old.variadic || !layout.iter().flatten().copied().eq(0..old.parameters.len()) {
        return None;
    }
    let mut calls: Vec<Vec<Argument>> = vec![Vec::new()];
    for (at, parameter) in new.parameters.iter().enumerate() {
        let was = layout[at].map(|from| &old.parameters[from].ty);
        let own = arguments(lesson, &format!("$a{at}"), was, &parameter.ty);
        let longer = |call: &Vec<Argument>| -> Vec<_> {
            let with = |last: &Argument| call.iter().chain([last]).cloned().collect();
            own.iter().map(with).collect()
        };
        calls = calls.iter().flat_map(longer).take(MOST_RULES).collect();
    }
    let callee = super::signatures::callee(lesson);
    let spelt = |arguments: Vec<String>| format!("{callee}({})", arguments.join(", "));
    let rule = |call: Vec<Argument>| Rule {
        check: call.iter().find_map(|own| own.check.clone()),
        types: call.iter().filter_map(|own| own.typed.clone()).collect(),
        ..Rule::new(
            spelt(call.iter().filter_map(|own| own.before.clone()).collect()),
            spelt(call.iter().map(|own| own.after.clone()).collect()),
        )
    };
    let rules = calls.into_iter().map(rule);
    Some(rules.filter(|rule| rule.find != rule.write).collect())
}
