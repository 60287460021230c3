//! Where one name gave way to a family of new ones, finds what tells their users apart.
//!
//! ```diff
//! - fbdev_generic_setup(dev);
//! + fbdev_dma_setup(dev);  /* in a driver that uses the DMA helpers */
//! ```

use std::collections::BTreeSet;

use prequel_syntax::lexer;

use super::lesson::{Lesson, Offers, Rank, by_frequency};
use crate::code::tokens;
use crate::migration::Api;
use prequel_syntax::DeclarationKind;

const NEARLY_ALL: f64 = 0.9;
const MOST_TELLING: usize = 8;

pub fn tell_apart(lesson: &Lesson, choices: &[Option<String>], offers: &mut Offers) {
    // A name that nearly all authors took needs no context, and the others had their own reasons.
    let most = by_frequency(choices.iter().flatten())
        .first()
        .map_or(0, |(_, count)| *count);
    if most as f64 >= NEARLY_ALL * choices.len() as f64 {
        return;
    }
    let is_new = |name: &&String| !Api::Name((*name).clone()).is_in(lesson.old);
    let names: Vec<String> = offers
        .iter()
        .filter_map(|(_, way)| way.replacement.as_ref())
        .filter(is_new)
        .cloned()
        .collect();
    let family: Vec<&String> = (names.iter())
        .filter(|name| names.iter().any(|other| are_kin(name, other)))
        .collect();
    // For each member of the family, the names in each file that chose it.
    let files = |name: &String| -> Vec<BTreeSet<String>> {
        let own = lesson
            .sightings
            .iter()
            .zip(choices)
            .filter(|(_, choice)| choice.as_ref() == Some(name));
        let examples: BTreeSet<usize> = own.map(|(sighting, _)| sighting.example).collect();
        examples
            .into_iter()
            .map(|at| {
                lexer::identifiers(&lesson.examples[at].before)
                    .map(tokens::string)
                    .collect()
            })
            .collect()
    };
    let users: Vec<Vec<BTreeSet<String>>> = family.iter().map(|name| files(name)).collect();
    let mut found = Vec::new();
    for (position, name) in family.iter().enumerate() {
        let (own, others) = (
            &users[position],
            users
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != position),
        );
        let others: Vec<&BTreeSet<String>> = others.flat_map(|(_, files)| files).collect();
        let count = |word: &String| own.iter().filter(|file| file.contains(word)).count();
        // The part of the name that its kin lack is the best clue, as `shmem` is in a shmem driver.
        let marks: Vec<&str> = name
            .split('_')
            .filter(|part| {
                family
                    .iter()
                    .all(|kin| kin == name || !kin.split('_').any(|own| own == *part))
            })
            .collect();
        let is_marked = |word: &String| {
            word.to_lowercase()
                .split('_')
                .any(|part| marks.contains(&part))
        };
        let is_telling = |word: &&String| {
            let is_common = count(word) > 2 && 5 * count(word) >= 4 * own.len();
            (is_common || is_marked(word) && 3 * count(word) >= own.len())
                && 10 * others.iter().filter(|file| file.contains(*word)).count() <= others.len()
                && is_of_subsystem(word, lesson)
        };
        let mut telling: Vec<&String> = own
            .iter()
            .flatten()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(is_telling)
            .collect();
        if telling.iter().any(|word| is_marked(word)) {
            telling.retain(|word| is_marked(word));
        }
        telling.sort_by_key(|word| std::cmp::Reverse(count(word)));
        found.push((
            *name,
            telling
                .into_iter()
                .take(MOST_TELLING)
                .cloned()
                .collect::<Vec<_>>(),
        ));
    }
    let has_context = found.iter().any(|(_, telling)| !telling.is_empty());
    for (rank, way) in offers.iter_mut().filter(|_| has_context) {
        match found
            .iter()
            .find(|(name, _)| way.replacement.as_ref() == Some(*name))
        {
            Some((_, telling)) if !telling.is_empty() => {
                (*rank, way.when, way.by_choice) = (Rank::Agreed, telling.clone(), false)
            }
            // With no mark of its own, the family's usual name serves the drivers that have none.
            Some(_) if *rank == Rank::Agreed => *rank = Rank::Recipe,
            Some(_) => way.by_choice = true,
            None => {}
        }
    }
}

/// The names of one family differ in one word, as `fbdev_dma_setup` and `fbdev_ttm_setup` do.
fn are_kin(left: &str, right: &str) -> bool {
    let words = |name| str::split(name, '_');
    let differing = words(left)
        .zip(words(right))
        .filter(|(own, other)| own != other);
    words(left).count() == words(right).count()
        && words(left).count() > 1
        && differing.count() == 1
        && !super::similar::is_opposite(left, right)
}

/// A type such as `u16` is in drivers of every sort, and says nothing of what one needs.
fn is_of_subsystem(word: &str, lesson: &Lesson) -> bool {
    let found = Api::named(word).declarations(lesson.old);
    word.contains('_')
        && found
            .iter()
            .any(|own| own.declaration.kind != DeclarationKind::Typedef)
}
