//! Variables that the old Kbuild added to others, and that the new one no longer reads.

use prequel_kernel::Kernel;

use super::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::build_variable::BuildVariable;
use crate::code::tokens;
use crate::migration::{Api, Basis, Safety, Way};

const RULES: &str = "scripts/Makefile.lib";

/// Each variable that only the old kernel reads, with the one that it was added to.
pub fn lost_variables(old: &Kernel, new: &Kernel) -> Vec<(String, String)> {
    let (Some(before), Some(after)) = (old.file(RULES), new.file(RULES)) else {
        return Vec::new();
    };
    let passed_on = |line: &str| {
        let (target, value) = line.split_once("+=")?;
        let name = value.trim().strip_prefix("$(")?.strip_suffix(')')?;
        let is_lost = tokens::is_name(name)
            && !tokens::mentions(&after, name)
            && tokens::mentions(&after, target.trim());
        is_lost.then(|| (name.to_owned(), target.trim().to_owned()))
    };
    tokens::string(&before)
        .lines()
        .filter_map(passed_on)
        .collect()
}

pub fn ways(lesson: &Lesson) -> Offers {
    let Api::BuildVariable(name) = lesson.api else {
        return Vec::new();
    };
    let own = lost_variables(lesson.old, lesson.new)
        .into_iter()
        .filter(|(lost, _)| lost == name);
    let way = |to: String| {
        Way::new(
            Basis::Definition,
            Safety::Exact,
            Action::BuildVariable(BuildVariable { to: to.clone() }),
        )
        .replaced_by(to)
    };
    own.map(|(_, to)| (Rank::Proven, way(to))).collect()
}
