//! What to do with a driver's definition of a name that the kernel has taken.
//!
//! ```diff
//! - static int min3(int a, int b) { ... }
//! + static int dial_min3(int a, int b) { ... }
//! ```

use super::lesson::{Example, Lesson, Offers, Rank, cite};
use crate::actions::Action;
use crate::actions::clash::{Clash, definitions};
use crate::code::source::Source;
use crate::code::tokens;
use crate::migration::{Basis, Safety, Support, Way};

pub fn ways(lesson: &Lesson) -> Offers {
    let name = lesson.api.name();
    let texts = |file: &[u8]| -> Vec<String> {
        let items = definitions(&Source::whole("", file), name).into_iter();
        items
            .map(|item| tokens::string(&file[item.range]))
            .collect()
    };
    let headers = lesson
        .api
        .declarations(lesson.new)
        .into_iter()
        .filter_map(|found| lesson.new.file(&found.path));
    let kernels: Vec<String> = headers.flat_map(|header| texts(&header)).collect();
    // An author who deleted their definition and went on using the name took the two for the same.
    let only_deletes =
        |own: &&Example| texts(&own.after).is_empty() && tokens::has_identifier(&own.after, name);
    let deleting: Vec<&Example> = lesson.examples.iter().filter(only_deletes).collect();
    let mut dropped: Vec<String> = deleting.iter().flat_map(|own| texts(&own.before)).collect();
    dropped.sort();
    dropped.dedup();
    let clash = |basis, safety, clash| Way::new(basis, safety, Action::Clash(clash));
    let mut offers = vec![(
        Rank::Proven,
        clash(
            Basis::Definition,
            Safety::Exact,
            Clash::DeleteIfLike(kernels),
        ),
    )];
    if !dropped.is_empty() {
        let mut way = clash(
            Basis::Examples,
            Safety::Likely,
            Clash::DeleteIfLike(dropped),
        );
        way.support = Some(Support {
            agreeing: deleting.len(),
            sites: lesson.examples.len(),
        });
        way.commits = cite(deleting);
        offers.push((Rank::Agreed, way));
    }
    offers.push((
        Rank::Declared,
        clash(Basis::Declarations, Safety::Exact, Clash::Rename),
    ));
    offers
}
