//! A function now takes the length of a table, and no longer an empty entry at its end.

use prequel_syntax::Node;
use serde::{Deserialize, Serialize};

use super::callback::given_at;
use super::replacing::deletion;
use super::{Act, Made};
use crate::code::function::declared_name;
use crate::code::tokens;
use crate::draft::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shorten {
    /// The argument, counted from 1, that names the table.
    pub argument: usize,
}

impl Act for Shorten {
    fn make(&self, work: &mut Work) -> Made {
        let mut edits = Vec::new();
        for spot in work.spots() {
            let (call, source) = (work.tree_at(spot)?, &work.files[spot.file]);
            let given = given_at(spot.in_tree(&call), Some(self.argument));
            let Some(table) = given.filter(|it| it.is_leaf()).map(tokens::show) else {
                continue;
            };
            for tree in source.trees_with(&table) {
                if let Some(end) = tree.nodes().find_map(|it| empty_end(it, &table)) {
                    edits.push((spot.file, deletion(source, end)?));
                }
            }
        }
        work.edit_all(edits)
    }
}

/// The last entry, if the node defines the table and that entry sets nothing.
fn empty_end<'t>(node: Node<'t>, table: &str) -> Option<Node<'t>> {
    let is_table =
        node.kind() == "init_declarator" && declared_name(node)?.text() == table.as_bytes();
    let last = node
        .field("value")
        .filter(|_| is_table)?
        .named_children()
        .last()?;
    let is_zero =
        |part: Node<'_>| matches!(part.field("value").unwrap_or(part).text(), b"0" | b"NULL");
    (last.kind() == "initializer_list" && last.named_children().all(is_zero)).then_some(last)
}
