//! The rules, one family in each file. Each looks at one file of the driver under one kernel.

mod calls;
mod clashes;
mod exports;
mod macros;
mod members;
mod names;
pub mod setup;
mod values;
pub mod variables;

use std::cell::{OnceCell, RefCell};

use prequel_reduce::Kind;
use prequel_syntax::types::type_of;
use prequel_syntax::{Field, Macros, Node, NodeKind, Tree, Type};
use rustc_hash::FxHashSet;

pub use exports::Linking;

use crate::complaint::{Cause, Complaint, Gravity, Proof};
use crate::forecast::Pair;
use crate::reading::{Expanded, Mark, Origin, Reading, Scope};

/// One file under the rules.
pub struct Inspection<'a> {
    path: &'a str,
    file: &'a Expanded,
    scope: Scope<'a>,
    /// `None` while the old kernel itself is being read.
    pair: Option<&'a Pair<'a>>,
    old_scope: OnceCell<Option<Scope<'a>>>,
    complaints: RefCell<Vec<Complaint>>,
}

/// What the new kernel objects to in a file.
pub fn complaints(pair: &Pair<'_>, path: &str) -> Vec<Complaint> {
    inspect(&pair.new, Some(pair), path, |_| true)
}

/// What the rules object to on the old kernel, in the items that hold these offsets.
pub fn baseline(old: &Reading<'_>, path: &str, offsets: &FxHashSet<usize>) -> Vec<Complaint> {
    let holds_one = |marks: &[Mark]| marks.iter().any(|mark| offsets.contains(&mark.offset));
    inspect(old, None, path, holds_one)
}

fn inspect<'a>(
    reading: &'a Reading<'a>,
    pair: Option<&'a Pair<'a>>,
    path: &'a str,
    is_wanted: impl Fn(&[Mark]) -> bool,
) -> Vec<Complaint> {
    let Some((file, scope)) = reading.expanded(path).zip(Scope::of(reading, path)) else {
        return Vec::new();
    };
    let inspection = Inspection {
        path,
        file,
        scope,
        pair,
        old_scope: OnceCell::new(),
        complaints: RefCell::default(),
    };
    inspection.macro_calls();
    inspection.clashes();
    for item in file
        .items
        .iter()
        .filter(|it| is_wanted(file.marks_in(it.range.clone())))
    {
        let tree = Tree::parse(&file.text, item, Macros::builtin());
        tree.nodes().for_each(|node| inspection.node(node));
    }
    inspection.complaints.into_inner()
}

fn text(node: Node<'_>) -> &str {
    str::from_utf8(node.text()).unwrap_or_default()
}

/// The expression inside any parentheses.
fn bare(mut node: Node<'_>) -> Node<'_> {
    while node.kind() == NodeKind::ParenthesizedExpression
        && let Some(inner) = node.named_children().next()
    {
        node = inner;
    }
    node
}

/// The node with all the parentheses around it.
fn wrapped(node: Node<'_>) -> Node<'_> {
    let around = node
        .ancestors()
        .take_while(|it| it.kind() == NodeKind::ParenthesizedExpression);
    around.last().unwrap_or(node)
}

impl<'a> Inspection<'a> {
    /// A rule gives `None` when it has nothing more to say.
    fn node(&self, node: Node<'_>) {
        match node.kind() {
            NodeKind::Identifier | NodeKind::TypeIdentifier => self.name(node),
            NodeKind::StructSpecifier | NodeKind::UnionSpecifier | NodeKind::EnumSpecifier => {
                self.tag(node)
            }
            NodeKind::FieldExpression => self.access(node),
            NodeKind::FieldDesignator => self.designator(node),
            NodeKind::InitializerList => self.initializers(node),
            NodeKind::InitDeclarator => self.initialized_variable(node),
            NodeKind::AssignmentExpression => self.assignment(node),
            NodeKind::UpdateExpression => node.field(Field::Argument).and_then(|it| self.write(it)),
            NodeKind::BinaryExpression | NodeKind::UnaryExpression => self.operator(node),
            NodeKind::ReturnStatement => self.returned(node),
            NodeKind::CallExpression => self.call(node),
            _ => None,
        };
    }

    fn old(&self) -> Option<&Scope<'a>> {
        let scope = || Scope::of(self.pair?.old(), self.path);
        self.old_scope.get_or_init(scope).as_ref()
    }

    fn mark(&self, node: Node<'_>) -> Mark {
        self.file.mark(node.range().start)
    }

    /// Whether the driver spells any of it. What a kernel macro makes alone is the kernel's affair.
    fn is_drivers(&self, node: Node<'_>) -> bool {
        let marks = self.file.marks_in(node.range());
        marks.iter().any(|mark| mark.origin != Origin::KernelMacro)
    }

    fn type_of(&self, node: Node<'_>) -> Option<Type> {
        type_of(node, &self.scope)
    }

    /// A cause that is the name at `node`.
    fn cause(&self, kind: Kind, node: Node<'_>) -> Cause {
        let mark = self.mark(node);
        let through = || self.scope.reading.word_at(self.path, mark.offset);
        let through = (mark.origin != Origin::File).then(through);
        Cause::new(kind, text(node), mark.offset).with(|it| it.through_macro = through)
    }

    fn complain(&self, cause: Cause, proof: Proof) -> Option<()> {
        self.weigh(Complaint::new(self.path, cause, proof), Gravity::Error)
    }

    fn weigh(&self, complaint: Complaint, gravity: Gravity) -> Option<()> {
        self.complaints.borrow_mut().push(Complaint {
            gravity,
            ..complaint
        });
        None
    }
}
