//! The syntax tree of one item: owned, flat, and with the offsets of the original file.
//!
//! Kinds and fields are tree-sitter-c's, with the differences that `docs/c-parsing.md` lists.

mod branches;
mod build;
mod directives;
mod grammar;
mod kinds;
mod node;

use std::ops::Range;

pub use kinds::{Field, NodeKind};
pub use node::Node;

use self::branches::Branches;
use self::build::Builder;
use self::node::NodeData;
use crate::items::{Item, ItemKind};
use crate::macros::Macros;
use crate::mask::Fragment;

#[derive(Debug, Clone)]
pub struct Tree {
    /// In preorder.
    nodes: Vec<NodeData>,
    declarations: Vec<u32>,
    text: Box<[u8]>,
    /// Where `text` starts in the file.
    offset: usize,
    line: u32,
    error: Option<usize>,
    has_unread_branches: bool,
}

impl Tree {
    /// Never fails: what the grammar cannot read is under an `Error` node.
    pub fn parse(src: &[u8], item: &Item, macros: &Macros) -> Self {
        Self::of_item(src, item, macros, Branches::Fitting)
    }

    /// The item as read with the last branch of each conditional. This holds the code that
    /// [`Tree::has_unread_branches`] reports, and repeats the rest.
    pub fn parse_last_branches(src: &[u8], item: &Item, macros: &Macros) -> Self {
        Self::of_item(src, item, macros, Branches::Last)
    }

    /// Parses code that is not a file's item, such as a pattern.
    pub fn fragment(src: &[u8], fragment: Fragment, macros: &Macros) -> Self {
        let mut builder = Builder::new(src, 0..src.len(), macros);
        builder.code(fragment, Branches::Fitting);
        builder.finish(1)
    }

    fn of_item(src: &[u8], item: &Item, macros: &Macros, branches: Branches) -> Self {
        let mut builder = Builder::new(src, item.range.clone(), macros);
        if item.kind != ItemKind::Inactive {
            builder.code(Fragment::Item, branches);
        }
        builder.finish(item.line)
    }

    /// A `TranslationUnit` that spans the item.
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The node with this [`Node::id`].
    pub fn node(&self, id: u32) -> Node<'_> {
        Node::new(self, id)
    }

    /// Every node, parents before their children.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        self.root().descendants()
    }

    /// The smallest node that covers `range`, or else the root.
    pub fn node_at(&self, range: Range<usize>) -> Node<'_> {
        let covers = |node: &Node<'_>| {
            let own = node.range();
            own.start <= range.start && range.end <= own.end && range.start < own.end
        };
        // Nodes are in the order of their starts, so the last that starts in time lies within it.
        let starts_in_time = |node: &NodeData| self.offset + node.start as usize <= range.start;
        let last = self.node(self.nodes.partition_point(starts_in_time).saturating_sub(1) as u32);
        (std::iter::once(last).chain(last.ancestors()).find(covers)).unwrap_or(self.root())
    }

    /// Its `Declaration` nodes in order, so that a long function need not be searched for them.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = Node<'_>> {
        self.declarations.iter().map(|&id| self.node(id))
    }

    pub fn has_error(&self) -> bool {
        self.error.is_some()
    }

    /// The offset of the first thing that could not be parsed.
    pub fn error(&self) -> Option<usize> {
        self.error
    }

    /// Whether an `#else` was left out because it cannot stand after its `#if`.
    pub fn has_unread_branches(&self) -> bool {
        self.has_unread_branches
    }
}
