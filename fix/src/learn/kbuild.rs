//! A variable that Kbuild no longer reads gives way to the one that it was added to.
//!
//! ```diff
//! - EXTRA_CFLAGS += -DDEBUG
//! + ccflags-y += -DDEBUG
//! ```

use prequel_kernel::lost_variables;

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::build_variable::BuildVariable;
use crate::migration::{Api, Way};

pub fn ways(lesson: &Lesson) -> Offers {
    let Api::BuildVariable(name) = lesson.api else {
        return Vec::new();
    };
    let own = lost_variables(lesson.old, lesson.new)
        .into_iter()
        .filter(|(lost, _)| lost == name);
    let way = |to: String| {
        Way::proven(Action::BuildVariable(BuildVariable { to: to.clone() })).replaced_by(to)
    };
    own.map(|(_, to)| (Rank::Proven, way(to))).collect()
}
