//! Finds the struct that an initialiser fills, through nested braces and arrays.

use super::Type;
use super::definitions::{Definitions, expose};
use super::expressions::member_type;
use super::scope::{declarations_in, declared_type, string};
use crate::tree::Node;

/// The tag of the struct or union that `node` initialises. `node` is an `initializer_list`, one of
/// its elements, a designator or a designator's name; for `b` in `.a.b = 1` it is the type of `a`.
pub fn initialized_struct(node: Node<'_>, definitions: &dyn Definitions) -> Option<String> {
    let mut outwards = std::iter::once(node).chain(node.ancestors());
    let owner = match outwards
        .clone()
        .take(2)
        .find(|node| node.kind() == "field_designator")
    {
        Some(designator) => {
            let pair = designator.parent()?;
            let earlier = pair
                .fields("designator")
                .take_while(|other| *other != designator);
            designate(
                list_type(pair.parent()?, definitions)?,
                earlier,
                definitions,
            )?
        }
        None => list_type(
            outwards.find(|node| node.kind() == "initializer_list")?,
            definitions,
        )?,
    };
    expose(owner, definitions).tag().map(str::to_owned)
}

/// The type of the object that the braces of `list` fill.
fn list_type(list: Node<'_>, definitions: &dyn Definitions) -> Option<Type> {
    let parent = list.parent()?;
    match parent.kind() {
        "init_declarator" => declared_type(parent),
        "compound_literal_expression" => declared_type(parent.field("type")?),
        "macro_declaration" => declarations_in(parent).first()?.ty(),
        "initializer_pair" => {
            let outer = list_type(parent.parent()?, definitions)?;
            designate(outer, parent.fields("designator"), definitions)
        }
        "initializer_list" => match expose(list_type(parent, definitions)?, definitions) {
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
        "field_designator" | "field_identifier" => member_type(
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
        if let Some(designator) = earlier.field("designator") {
            let name = designator.leaves().next_back()?.text();
            position = members
                .iter()
                .position(|member| member.name.as_bytes() == name)?;
        }
        position += 1;
    }
    members.get(position)?.ty()
}
