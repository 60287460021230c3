//! Finds the places in a tree that use an API.

use prequel_kernel::Api;
use prequel_syntax::types::{Definitions, initialized_struct, local_declaration, resolve, type_of};
use prequel_syntax::words::Word;
use prequel_syntax::{Field, Macros, Node, NodeKind, Tree};

use super::{tokens, typing};

#[derive(Clone, Copy)]
pub struct Use<'t> {
    /// The API's name.
    pub name: Node<'t>,
    /// False for a member whose struct could not be worked out.
    pub is_sure: bool,
}

pub fn of<'t>(api: &Api, tree: &'t Tree, definitions: &dyn Definitions) -> Vec<Use<'t>> {
    let namesakes = tree
        .root()
        .leaves()
        .filter(|leaf| leaf.text() == api.name().as_bytes());
    let judged = |name: Node<'t>| {
        let is_sure = match api {
            Api::Member { container, .. } if is_member(name) => match owner(name, definitions) {
                Some(owner) if owner != *container => return None,
                owner => owner.is_some(),
            },
            Api::Tag(_) if is_tag(name) => true,
            Api::Name(_) if is_plain_use(name) => true,
            _ => return None,
        };
        Some(Use { name, is_sure })
    };
    namesakes.filter_map(judged).collect()
}

pub fn is_member(name: Node<'_>) -> bool {
    name.field_name() == Some(Field::Field)
        || name.field_name() == Some(Field::Designator)
        || name.parent().map(Node::kind) == Some(NodeKind::FieldDesignator)
}

fn is_tag(name: Node<'_>) -> bool {
    name.parent().is_some_and(|it| it.kind().is_tagged_type())
}

pub fn is_plain_use(name: Node<'_>) -> bool {
    let is_declared = matches!(
        name.field_name(),
        Some(Field::Declarator | Field::Name | Field::Label)
    );
    !is_member(name)
        && !is_tag(name)
        && !is_declared
        && name.kind() != NodeKind::FieldIdentifier
        && local_declaration(name).is_none()
}

/// The tag of the struct that a member belongs to.
pub fn owner(member: Node<'_>, definitions: &dyn Definitions) -> Option<String> {
    if member.field_name() != Some(Field::Field) {
        return initialized_struct(member, definitions);
    }
    let ty = type_of(member.parent()?.field(Field::Argument)?, definitions)?;
    typing::tag_behind(&resolve(ty, definitions)).map(str::to_owned)
}

/// The initialiser that a member's name stands in.
pub fn initializer_of(member: Node<'_>) -> Option<Node<'_>> {
    let mut outwards = member.ancestors().take(2);
    outwards
        .find(|node| node.kind() == NodeKind::InitializerPair)
        .filter(|_| is_member(member))
        .filter(|_| member.field_name() != Some(Field::Field))
}

/// What an initialiser or an assignment gives to a member.
pub fn value_given(member: Node<'_>) -> Option<Node<'_>> {
    if let Some(pair) = initializer_of(member) {
        let last = pair.fields(Field::Designator).last()?;
        return pair
            .field(Field::Value)
            .filter(|_| last.range().contains(&member.range().start));
    }
    let access = member
        .parent()
        .filter(|access| access.field_name() == Some(Field::Left))?;
    let assignment = access
        .parent()
        .filter(|node| node.kind() == NodeKind::AssignmentExpression)?;
    assignment.field(Field::Right)
}

/// The names that a value may stand for: `f`, `&f`, `__exit_p(f)`, `a ? f : g`.
pub fn names_given(value: Node<'_>) -> Vec<Node<'_>> {
    let is_candidate = |leaf: &Node<'_>| {
        leaf.kind() == NodeKind::Identifier
            && leaf.field_name() != Some(Field::Function)
            && local_declaration(*leaf).is_none()
    };
    value.leaves().filter(is_candidate).collect()
}

/// Whether the expression is assigned to, stepped, or has its address taken, as a whole or in part.
pub fn is_written(expression: Node<'_>) -> bool {
    let Some(parent) = expression.parent() else {
        return false;
    };
    let operator = parent.operator();
    match parent.kind() {
        NodeKind::AssignmentExpression => expression.field_name() == Some(Field::Left),
        NodeKind::UpdateExpression => true,
        NodeKind::PointerExpression => operator == Some("&"),
        NodeKind::FieldExpression => operator == Some(".") && is_written(parent),
        NodeKind::ParenthesizedExpression => is_written(parent),
        _ => false,
    }
}

/// The names in the code that are neither holes, members nor the compiler's own.
pub fn globals(words: &[Word<'_>]) -> Vec<(usize, Api)> {
    let is_global = |at: &usize| {
        let word = &words[*at];
        word.is_name()
            && !tokens::is_member(words, *at)
            && !Macros::builtin().is_attribute(word.text)
            && ![
                &b"$"[..],
                b"__builtin_",
                b"__VA_",
                b"__func__",
                b"__LINE__",
                b"__FILE__",
            ]
            .iter()
            .any(|own| word.text.starts_with(own))
            && !matches!(word.text, b"NULL" | b"true" | b"false")
    };
    let api = |at: usize| match tokens::is_tag(words, at) {
        true => (at, Api::Tag(words[at].string())),
        false => (at, Api::Name(words[at].string())),
    };
    (0..words.len()).filter(is_global).map(api).collect()
}
