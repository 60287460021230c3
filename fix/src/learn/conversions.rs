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
use crate::code::signature::Signature;
use crate::code::typing;
use crate::migration::{Basis, Safety, Way};
use crate::pattern::rule::Rule;

const VALUE: &str = "$value";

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

/// `None` unless exactly one parameter is new or of another type, and all the others stay.
fn rules(lesson: &Lesson) -> Option<Vec<Rule>> {
    let old = Signature::of(lesson.api, lesson.old)?;
    let new = Signature::of(lesson.api, lesson.new)?;
    let layout = old.layout(&new, lesson.new);
    let given = |at: usize| layout[at].map(|from| &old.parameters[from].ty);
    let fits = |at: usize| {
        given(at).is_some_and(|ty| typing::fits(ty, &new.parameters[at].ty, lesson.new))
    };
    let [changed] = (0..layout.len())
        .filter(|&at| !fits(at))
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    if old.variadic || layout.iter().flatten().count() != old.parameters.len() {
        return None;
    }
    let is = |written: Option<&String>, ty: Option<&Type>| {
        written.and_then(|text| Type::parse(text)) == ty.map(typing::without_const)
    };
    let suits = |own: &&Conversion| {
        is(own.from.as_ref(), given(changed))
            && is(Some(&own.to), Some(&new.parameters[changed].ty))
            && fits_kernel(&own.write, lesson.new).is_ok()
    };
    let call = |arguments: Vec<String>| {
        format!(
            "{}({})",
            super::signatures::callee(lesson),
            arguments.join(", ")
        )
    };
    let rule = |own: &Conversion| {
        let before = |from: usize| match layout[changed] == Some(from) {
            true => own.find.clone().unwrap_or(VALUE.to_owned()),
            false => format!("$a{from}"),
        };
        let after = |at: usize| match layout[at].filter(|_| at != changed) {
            Some(from) => before(from),
            None => own.write.clone(),
        };
        // The compiler may have been given the new type already, at a use that it did not report.
        let types = own.from.iter().filter(|_| own.find.is_none());
        Rule {
            check: own.check.clone(),
            types: types.map(|ty| (VALUE.to_owned(), ty.clone())).collect(),
            ..Rule::new(
                call((0..old.parameters.len()).map(before).collect()),
                call((0..layout.len()).map(after).collect()),
            )
        }
    };
    Some(CONVERSIONS.iter().filter(suits).map(rule).collect())
}
