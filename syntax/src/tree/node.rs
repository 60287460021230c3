//! A handle on one node of a tree.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::ops::Range;

use super::Tree;
use crate::tree::{Field, NodeKind};

#[derive(Debug, Clone)]
pub(super) struct NodeData {
    pub kind: NodeKind,
    pub field: Option<Field>,
    pub is_named: bool,
    /// Offsets into the tree's text.
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The id after its last descendant.
    pub next: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    id: u32,
}

impl<'t> Node<'t> {
    pub(super) fn new(tree: &'t Tree, id: u32) -> Self {
        Self { tree, id }
    }

    #[inline]
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.id as usize]
    }

    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    /// Its place in the tree's preorder.
    pub fn id(self) -> u32 {
        self.id
    }

    #[inline]
    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    /// Whether it is this one token.
    #[inline]
    pub fn is(self, token: &str) -> bool {
        self.is_leaf() && self.text() == token.as_bytes()
    }

    /// The operator of an expression, such as `->` or `+=`.
    pub fn operator(self) -> Option<&'t str> {
        str::from_utf8(self.field(Field::Operator)?.text()).ok()
    }

    /// False for punctuation and keywords.
    #[inline]
    pub fn is_named(self) -> bool {
        self.data().is_named
    }

    /// A leaf is one token.
    #[inline]
    pub fn is_leaf(self) -> bool {
        self.data().next == self.id + 1
    }

    /// The field that it fills in its parent.
    #[inline]
    pub fn field_name(self) -> Option<Field> {
        self.data().field
    }

    /// Offsets into the file.
    #[inline]
    pub fn range(self) -> Range<usize> {
        let data = self.data();
        self.tree.offset + data.start as usize..self.tree.offset + data.end as usize
    }

    /// The source as written, with any comments and attributes in it.
    #[inline]
    pub fn text(self) -> &'t [u8] {
        &self.tree.text[self.data().start as usize..self.data().end as usize]
    }

    /// The line on which it starts.
    pub fn line(self) -> u32 {
        let before = &self.tree.text[..self.data().start as usize];
        self.tree.line + memchr::memchr_iter(b'\n', before).count() as u32
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.id > 0).then(|| self.tree.node(self.data().parent))
    }

    /// From the parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.parent(), |node| node.parent())
    }

    #[inline]
    pub fn next_sibling(self) -> Option<Self> {
        let next = self.data().next;
        (next < self.parent()?.data().next).then(|| self.tree.node(next))
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let first = (!self.is_leaf()).then(|| self.tree.node(self.id + 1));
        successors(first, |child| child.next_sibling())
    }

    #[inline]
    pub fn named_children(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.is_named())
    }

    pub fn field(self, name: Field) -> Option<Self> {
        self.fields(name).next()
    }

    pub fn fields(self, name: Field) -> impl Iterator<Item = Self> + Clone {
        self.children()
            .filter(move |child| child.field_name() == Some(name))
    }

    /// Itself and everything under it, in preorder.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (self.id..self.data().next).map(move |id| self.tree.node(id))
    }

    pub fn leaves(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.descendants().filter(|node| node.is_leaf())
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// An S-expression, with each leaf as its text.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_leaf() {
            return formatter.write_str(&String::from_utf8_lossy(self.text()));
        }
        write!(formatter, "[{:?}", self.kind())?;
        self.children()
            .try_for_each(|child| write!(formatter, " {child:?}"))?;
        formatter.write_str("]")
    }
}
