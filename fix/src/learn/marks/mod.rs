//! Lowers the mark of each way to what its evidence supports.
//!
//! A learner offers a way with the best mark that its method can earn. `exact` then needs a proof
//! from the kernels' text or an example that ran, and `likely` needs values to keep their meaning.

mod backports;
mod proofs;
mod sorts;
mod values;

use super::lesson::Lesson;
use crate::migration::{Basis, Way};

/// The way with its true mark, perhaps after a narrower one that does better.
pub fn judged(lesson: &Lesson, mut way: Way) -> Vec<Way> {
    // What a recipe knows to be delicate is so however the change is written.
    let recipes = super::recipes::about(lesson).flat_map(|recipe| &recipe.ways);
    for caution in recipes.flat_map(|own| &own.cautions) {
        if !way.cautions.contains(caution) {
            way.cautions.push(caution.clone());
        }
    }
    match way.basis {
        Basis::User => vec![way],
        Basis::Recipe => vec![proofs::of_recipe(lesson, way)],
        Basis::Definition => vec![proofs::of_definition(lesson, way)],
        Basis::Declarations | Basis::Examples => {
            values::judged(lesson, backports::judged(lesson, way))
        }
    }
}

/// Asks for a review, and keeps any earlier reason for one.
fn doubted(way: Way, reason: String) -> Way {
    let check = match &way.check {
        Some(earlier) => format!("{reason} {earlier}"),
        None => reason,
    };
    way.to_review(check)
}
