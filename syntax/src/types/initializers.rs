//! Finds the struct that an initialiser fills, through nested braces and arrays.

use super::Type;
use super::definitions::{Definitions, expose};
use super::expressions::member_type;
use super::locals::{declarations_in, declared_type, string};
use crate::tree::{Field, Node, NodeKind};

/// The tag of the struct or union that `node` initialises. `node` is an `initializer_list`, one of
/// its elements, a designator or a designator's name; for `b` in `.a.b = 1` it is the type of `a`.
pub fn initialized_struct(node: Node<'_>, definitions: &dyn Definitions) -> Option<String> {
    let mut outwards = std::iter::once(node).chain(node.ancestors());
    let owner = match outwards
        .clone()
        .take(2)
        .find(|node| node.kind() == NodeKind::FieldDesignator)
    {
        Some(designator) => {
            let pair = designator.parent()?;
            let earlier = pair
                .fields(Field::Designator)
                .take_while(|other| *other != designator);
            designate(
                list_type(pair.parent()?, definitions)?,
                earlier,
                definitions,
            )?
        }
        None => list_type(
            outwards.find(|node| node.kind() == NodeKind::InitializerList)?,
            definitions,
        )?,
    };
    expose(owner, definitions).tag().map(str::to_owned)
}

/// The type of the object that the braces of `list` fill.
fn list_type(list: Node<'_>, definitions: &dyn Definitions) -> Option<Type> {
    let parent = list.parent()?;
    match parent.kind() {
        NodeKind::InitDeclarator => declared_type(parent),
        NodeKind::CompoundLiteralExpression => declared_type(parent.field(Field::Type)?),
        NodeKind::MacroDeclaration => declarations_in(parent).first()?.ty(),
        NodeKind::InitializerPair => {
            let outer = list_type(parent.parent()?, definitions)?;
            designate(outer, parent.fields(Field::Designator), definitions)
        }
        NodeKind::InitializerList => match expose(list_type(parent, definitions)?, definitions) {
            Type::Array(element, _) => Some(*element),
            outer => positional_member(list, outer.tag()?, definitions),
        },
        _ => None,
    }
}

fn designate<'t>(
    outer: Type,
    mut designators: impl Iterator<Item = Node<'t>>,
    definitions: &dyn Definitions,
) -> Option<Type> {
    designators.try_fold(outer, |owner, designator| match designator.kind() {
        NodeKind::FieldDesignator | NodeKind::FieldIdentifier => member_type(
            designator,
            &owner,
            &string(designator.leaves().next_back()?),
            definitions,
        ),
        _ => expose(owner, definitions).target().cloned(),
    })
}

/// An element with no designator fills the member after the one before it.
fn positional_member(element: Node<'_>, tag: &str, definitions: &dyn Definitions) -> Option<Type> {
    let members = definitions.members(tag);
    let mut position = 0;
    for earlier in element
        .parent()?
        .named_children()
        .take_while(|other| *other != element)
    {
        if let Some(designator) = earlier.field(Field::Designator) {
            let name = designator.leaves().next_back()?.text();
            position = members
                .iter()
                .position(|member| member.name.as_bytes() == name)?;
        }
        position += 1;
    }
    members.get(position)?.ty()
}
