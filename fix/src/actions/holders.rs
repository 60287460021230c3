//! The driver's own variables and members, as places that hold a value.
//!
//! ```c
//! struct dial { struct stats *counts; };   /* the holder of what is stored below */
//! dial->counts = new_stats();
//! ```

use prequel_kernel::Api;
use prequel_syntax::{Field, Node, NodeKind, Tree};

use crate::code::{tokens, uses};
use crate::pattern::sought::struct_around;
use crate::work::{Spot, Work};

/// A member of one of the driver's structs, or a variable outside any function.
pub struct Holder {
    pub api: Api,
    /// The name in each of its declarations.
    pub declared: Vec<(Spot, Tree)>,
}

/// What a name or a member's name refers to, if the driver declares it outside any function.
pub fn of(work: &Work, file: usize, name: Node<'_>) -> Option<Holder> {
    let own = tokens::show(name);
    let api = match uses::is_member(name) {
        true => Api::Member {
            container: work.typed(file, |known| uses::owner(name, known))?,
            name: own.clone(),
        },
        false => Api::Name(own.clone()),
    };
    let declares = |leaf: &Node<'_>| {
        let mut outwards = leaf.ancestors().map(Node::kind);
        leaf.is(&own)
            && leaf.field_name() == Some(Field::Declarator)
            && struct_around(*leaf).map(tokens::show).as_deref() == api.container()
            && !outwards.any(|it| {
                matches!(
                    it,
                    NodeKind::FunctionDefinition | NodeKind::FunctionDeclarator
                )
            })
    };
    let mut declared = Vec::new();
    for (at, source) in work.files.iter().enumerate() {
        // Another C file may have a static variable of the same name.
        let is_seen = at == file || !source.path.ends_with(".c");
        for tree in source.trees_with(&own).filter(|_| is_seen) {
            let offset = tree
                .root()
                .leaves()
                .find(declares)
                .map(|it| it.range().start);
            declared.extend(offset.map(|offset| (Spot { file: at, offset }, tree)));
        }
    }
    (!declared.is_empty()).then_some(Holder { api, declared })
}

/// The name of what an assignment writes to. An array stands for its elements.
pub fn name_in(target: Node<'_>) -> Option<Node<'_>> {
    match target.kind() {
        NodeKind::SubscriptExpression => name_in(target.field(Field::Argument)?),
        NodeKind::FieldExpression => target.field(Field::Field),
        _ => target.is_leaf().then_some(target),
    }
}
