//! Keeps the locals of a recipe's own code from hiding the driver's names.
//!
//! ```c
//! int (*turn)(void) = $set_polarity;   /* the recipe */
//! int (*own_turn)(void) = turn;        /* where the driver's function is called `turn` too */
//! ```

use std::collections::BTreeSet;

use prequel_syntax::NodeKind;
use prequel_syntax::types::local_declaration;

use crate::code::source::Source;
use crate::code::tokens;
use crate::pattern::{Values, holes_in};

/// The definitions, with another name for each local that a hole's code mentions.
pub fn without_capture(code: &str, values: &Values) -> String {
    let holes = holes_in(code);
    let pieces = || holes.iter().filter_map(|hole| values.get(hole)).flatten();
    let source = Source::whole("", code.as_bytes());
    let mut capturing = BTreeSet::new();
    for tree in source.items().iter().map(|item| source.parse(item)) {
        let locals = (tree.root().leaves()).filter(|leaf| {
            leaf.kind() == NodeKind::Identifier && local_declaration(*leaf).is_some()
        });
        capturing.extend(
            (locals.map(tokens::show))
                .filter(|name| pieces().any(|piece| tokens::has_identifier(&piece.text, name))),
        );
    }
    let (words, mut renamed) = (tokens::of(code.as_bytes()), code.to_owned());
    for (at, word) in words.iter().enumerate().rev() {
        let is_variable = !tokens::is_member(&words, at) && !tokens::is_tag(&words, at);
        if is_variable && capturing.contains(&word.string()) {
            renamed.insert_str(word.start, "own_");
        }
    }
    renamed
}
