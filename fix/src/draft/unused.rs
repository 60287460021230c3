//! Keeps a function that the new kernel no longer calls, without a warning.
//!
//! ```diff
//! - static int dial_poll(void)
//! + static int __maybe_unused dial_poll(void)
//! ```

use crate::code::edit::Edit;
use crate::code::function::{Function, static_keyword};
use crate::code::source::Source;
use crate::code::tokens;

const ATTRIBUTE: &str = "__maybe_unused";

/// The attribute suits every kernel, so this comes after the guards.
pub fn mark(names: &[String], source: &mut Source) {
    let mut edits = Vec::new();
    for name in names {
        let trees: Vec<_> = source.trees_with(name).collect();
        let declared: Option<Vec<Function<'_>>> = trees
            .iter()
            .map(|tree| Function::named(tree, name))
            .collect();
        let needs_it = |own: &Function<'_>| {
            own.body.is_some()
                && static_keyword(own.node).is_some()
                && !tokens::mentions(own.node.tree().root().text(), ATTRIBUTE)
        };
        let definition = declared.into_iter().flatten().find(needs_it);
        edits.extend(
            definition.map(|own| Edit::insert(own.name.range().start, format!("{ATTRIBUTE} "))),
        );
    }
    _ = source.edit(&mut edits);
}
