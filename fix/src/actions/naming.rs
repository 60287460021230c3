//! Finds names that the driver and the kernel do not use yet.

use prequel_kernel::Api;

use super::shared::{self, Row};
use crate::code::tokens;
use crate::pattern::{Piece, Values};
use crate::work::Work;

/// The names that one way has made up.
#[derive(Default)]
pub struct FreshNames {
    taken: Vec<String>,
    /// Each definition by its file and its code without the fresh names, with those names.
    pub defined: Vec<((usize, Vec<u8>), Values)>,
}

impl FreshNames {
    /// Names for holes such as `$new_apply`. They begin as the driver's own name that was bound
    /// first does, so `fan_config` for the member `config` gives `fan_apply`.
    pub fn make(&mut self, holes: &[String], row: &Row, file: usize, work: &Work) -> Values {
        let own = row
            .iter()
            .filter(|(hole, _)| shared::fresh_part(hole).is_none());
        let names = own.filter_map(|(_, bound)| Some((bound.mark, bound.name()?)));
        let first = names.filter(|(_, name)| !work.own_declarations(name).is_empty());
        let stem = (first.min())
            .map(|(_, name)| name.trim_end_matches(work.api.name()).trim_end_matches('_'))
            .filter(|stem| !stem.is_empty())
            .unwrap_or_else(|| stem_of(&work.files[file].path));
        let mut name = |hole: &String| {
            let name = free_name(work, stem, shared::fresh_part(hole)?, &self.taken);
            self.taken.push(name.clone());
            Some((hole.clone(), vec![Piece::parse(&name)?]))
        };
        holes.iter().filter_map(&mut name).collect()
    }
}

/// The first word of a file's name.
pub fn stem_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let first = name.split(['.', '_', '-']).next();
    first.filter(|it| tokens::is_name(it)).unwrap_or("own")
}

pub fn free_name(work: &Work, stem: &str, name: &str, taken: &[String]) -> String {
    let is_free = |new: &String| {
        !taken.contains(new)
            && !Api::Name(new.clone()).is_in(work.new)
            && !(work.files.iter()).any(|file| tokens::mentions(file.text(), new))
    };
    let numbered = (2..).map(|number| format!("{stem}_{name}_{number}"));
    let mut wishes = std::iter::once(format!("{stem}_{name}")).chain(numbered);
    wishes.find(is_free).expect("numbers do not run out")
}
