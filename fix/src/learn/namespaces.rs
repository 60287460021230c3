//! The import that a symbol's namespace needs, as the new kernel spells it.
//!
//! ```diff
//!   MODULE_LICENSE("GPL");
//! + MODULE_IMPORT_NS("DMA_BUF");
//! ```

use super::lesson::{Lesson, Offers, Rank};
use super::signatures::quotes_argument;
use crate::actions::Action;
use crate::actions::namespace::Namespace;
use crate::migration::{Basis, Safety, Way};

const IMPORT: &str = "MODULE_IMPORT_NS";
/// The kernel keeps such a namespace for the modules that it names.
const RESERVED: &str = "module:";

pub const DOUBT: &str = "The kernel exports it only to modules of its own, or does not say in which \
                         namespace, so no import gives access to it.";

pub fn ways(lesson: &Lesson) -> Offers {
    let exported = || lesson.new.export(lesson.api.name())?.namespace;
    let namespace = lesson
        .hint
        .map(str::to_owned)
        .or_else(exported)
        .filter(|own| !own.starts_with(RESERVED));
    let import = |(namespace, quotes_itself)| match quotes_itself {
        true => format!("{IMPORT}({namespace});"),
        false => format!("{IMPORT}(\"{namespace}\");"),
    };
    let way = |import| {
        Way::new(
            Basis::Declarations,
            Safety::Exact,
            Action::Namespace(Namespace { import }),
        )
    };
    let import = namespace
        .zip(quotes_argument(IMPORT, lesson.new))
        .map(import);
    import
        .map(|import| (Rank::Proven, way(import)))
        .into_iter()
        .collect()
}
