//! A driver's probe of the kernel relied on an API that changed. The hint is the probe's macro.
//!
//! ```diff
//! + #define HAVE_PROC_OPS 1
//! ```

use super::lesson::{Lesson, Offers, Rank};
use crate::actions::Action;
use crate::actions::assume::Assume;
use crate::migration::Way;

pub fn ways(lesson: &Lesson) -> Offers {
    let offer = |name: &str| {
        let check = format!(
            "`{name}` keeps the value that it had. Teach the probe itself what became of `{}`.",
            lesson.api
        );
        let name = name.to_owned();
        let way = Way::declared(Action::Assume(Assume { name }));
        (Rank::Declared, way.to_review(check))
    };
    lesson.hint.map(offer).into_iter().collect()
}
