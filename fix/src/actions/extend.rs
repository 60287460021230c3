//! The driver's one table of a struct gains an initialiser.

use prequel_syntax::Node;
use prequel_syntax::types::initialized_struct;
use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::tokens;
use crate::draft::{Spot, Work};
use crate::migration::Api;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extend {
    pub container: String,
    /// Such as `.member = value`, or a macro that stands for several.
    pub initializer: String,
}

impl Act for Extend {
    fn make(&self, work: &mut Work) -> Made {
        let [table] = tables(work, &self.container)[..] else {
            let tag = &self.container;
            return Err(format!("The driver has not exactly one `struct {tag}` to add to.").into());
        };
        let file = table.first.file;
        if tokens::mentions(work.files[file].live(), &self.initializer) {
            return Ok(());
        }
        let member = self
            .initializer
            .strip_prefix('.')
            .and_then(|rest| rest.split(' ').next());
        if let Some(name) = member {
            let api = Api::Member {
                container: self.container.clone(),
                name: name.to_owned(),
            };
            if !work.spots_of(&api).is_empty() {
                return Err(format!("The driver already has a use for `{api}`.").into());
            }
        }
        work.now_uses(file, &self.initializer);
        work.edit(file, &mut [table.addition(work, &self.initializer)])
    }
}

/// An initialiser list of a struct.
#[derive(Clone, Copy)]
pub struct Table {
    /// Its first element.
    pub first: Spot,
    /// The start of the item that it is in.
    pub item: Spot,
}

impl Table {
    pub fn addition(self, work: &Work, initializer: &str) -> Edit {
        let (text, first) = (work.files[self.first.file].live(), self.first.offset);
        let start = edit::line_start(text, first);
        match edit::is_blank(&text[start..first]) {
            true => Edit::insert(
                start,
                format!("{}{initializer},\n", edit::indentation(text, first)),
            ),
            false => Edit::insert(first, format!("{initializer}, ")),
        }
    }
}

pub fn tables(work: &Work, tag: &str) -> Vec<Table> {
    let mut found = Vec::new();
    for (file, source) in work.files.iter().enumerate() {
        let spot = |node: Node<'_>| Spot {
            file,
            offset: node.range().start,
        };
        let is_table = |list: &Node<'_>| {
            let own = || work.typed(file, |known| initialized_struct(*list, known));
            list.kind() == "initializer_list" && own().as_deref() == Some(tag)
        };
        for tree in source.trees_with(tag) {
            let lists = tree.nodes().filter(is_table);
            let firsts = lists.filter_map(|list| list.named_children().next());
            found.extend(firsts.map(|first| Table {
                first: spot(first),
                item: spot(tree.root()),
            }));
        }
    }
    found
}
