//! A flag that is gone. If nothing took its place, it is no longer passed.
//!
//! ```diff
//! - open(QUIET | LOUD);
//! + open(LOUD);
//! ```

use prequel_syntax::LineIndex;

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::code::tokens;
use crate::migration::{Api, Basis, Way};
use crate::pattern::rule::Rule;
use crate::pattern::term::{Shape, Term};
use crate::pattern::wrappers::wrapped_expression;

/// Whether the code is one bit: `BIT(3)`, `1 << 3` or `0x08`.
pub fn is_single_bit(code: &str) -> bool {
    let words = tokens::of(code.as_bytes());
    let is_power = |word: &prequel_syntax::words::Word<'_>| {
        let digits = word.string().to_lowercase();
        let value = digits
            .strip_prefix("0x")
            .and_then(|digits| u64::from_str_radix(digits.trim_end_matches(['u', 'l']), 16).ok());
        value.is_some_and(u64::is_power_of_two)
    };
    !code.contains(['$', '|'])
        && words
            .iter()
            .any(|word| word.is("<<") || word.text.starts_with(b"BIT") || is_power(word))
}

fn is_in_flags(path: &[&Term]) -> bool {
    matches!(path, [.., outer, _] if matches!(outer.operator(), Some("|" | "|=")))
}

/// Whether the API is a constant that is defined as one bit, or that its users join with `|`.
pub fn is_flag(lesson: &Lesson) -> bool {
    let name = lesson.api.name();
    let is_constant = matches!(lesson.api, Api::Name(_))
        && !name.contains(char::is_lowercase)
        && prequel_kernel::signature::macro_parameters(lesson.api, lesson.old).is_none();
    let joined = lesson
        .sightings
        .iter()
        .filter(|own| is_in_flags(&own.path()))
        .count();
    is_constant
        && (2 * joined > lesson.sightings.len()
            || value_of(lesson).is_some_and(|value| is_single_bit(&value)))
}

/// What the old kernel defines the constant as, in a macro or an enum.
fn value_of(lesson: &Lesson) -> Option<String> {
    wrapped_expression(lesson.api.name(), lesson.old).or_else(|| {
        let home = lesson.api.home(lesson.old)?;
        let file = lesson.old.file(&home.path)?;
        let line = tokens::one_line(&file[LineIndex::new(&file).range(home.declaration.line)]);
        let (_, value) = line.split_once('=')?;
        // A plain number in an enum may be a power of two by chance.
        (value.contains("<<") || value.contains("BIT")).then(|| value.to_owned())
    })
}

pub fn ways(lesson: &Lesson) -> Offers {
    if let Some(way) = super::member_flags::way(lesson) {
        return vec![(Rank::Proven, way)];
    }
    if !lesson.is_gone() || !is_flag(lesson) {
        return Vec::new();
    }
    let name = lesson.api.name();
    let dropping = [
        Rule::new(format!("$a | {name}"), "$a"),
        Rule::new(format!("$a |= {name};"), ""),
        Rule::new(format!("$a &= ~{name};"), ""),
    ];
    let tested = Rule {
        check: Some(format!(
            "`{name}` is gone, so the test of it is now always false."
        )),
        ..Rule::new(format!("$a & {name}"), "0")
    };
    let rules = dropping
        .into_iter()
        .chain([tested, Rule::new(name, "0")])
        .collect();
    let way = Way::learnt(Action::Rewrite(rules));
    if let Some(ways) = super::flag_members::ways(lesson) {
        return ways.map(|way| (Rank::Proven, way)).into();
    }
    // An author who wrote nothing new there only dropped the flag.
    let only_drops = |own: &&super::sighting::Sighting| {
        let mut words = own
            .parting()
            .into_iter()
            .flat_map(|(_, after)| after.all())
            .filter(|part| part.shape == Shape::Word);
        words.all(|word| word.key == "0" || own.clause.contains(word) && word.key != name)
    };
    let (dropped, all) = (
        lesson.sightings.iter().filter(only_drops).count(),
        lesson.sightings.len(),
    );
    let check = format!(
        "`{name}` is gone, and is no longer passed. See that nothing else must now ask for what it did."
    );
    match (dropped, all) {
        (2.., _) if 4 * dropped >= 3 * all && !lesson.is_backport => vec![(Rank::Agreed, way)],
        _ => {
            let by_choice = 2 * dropped < all || lesson.is_backport;
            vec![(
                Rank::LastResort,
                Way {
                    basis: Basis::Declarations,
                    by_choice,
                    ..way.to_review(check)
                },
            )]
        }
    }
}
