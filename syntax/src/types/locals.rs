//! Finds the declaration of a name within its item, and reads types off the tree.

use super::Type;
use crate::declarations::{self, Declaration, DeclarationKind};
use crate::declarator::MAX_NESTING;
use crate::items::{Item, ItemKind};
use crate::tree::{Field, Node, NodeKind};

pub(super) fn string(node: Node<'_>) -> String {
    String::from_utf8_lossy(node.text()).into_owned()
}

/// The name in the local variable, parameter or macro parameter that `name` refers to.
pub fn local_declaration(name: Node<'_>) -> Option<Node<'_>> {
    let is_same = |declared: &Node<'_>| declared.text() == name.text();
    name.ancestors().find_map(|scope| {
        if scope.kind() == NodeKind::PreprocFunctionDef {
            return scope
                .field(Field::Parameters)?
                .named_children()
                .find(is_same);
        }
        let declarations = visible_declarations(scope, name);
        let names = declarations
            .into_iter()
            .flat_map(|found| found.fields(Field::Declarator));
        names.filter_map(declared_name).filter(is_same).last()
    })
}

/// The declarations that `scope` makes before `usage`.
fn visible_declarations<'t>(scope: Node<'t>, usage: Node<'t>) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    match scope.kind() {
        NodeKind::FunctionDefinition => {
            let name = scope.field(Field::Declarator).and_then(declared_name);
            let mut outwards = name.into_iter().flat_map(Node::ancestors);
            found.extend(
                outwards
                    .find_map(|node| node.field(Field::Parameters))
                    .into_iter()
                    .flat_map(Node::named_children),
            );
        }
        NodeKind::CompoundStatement
        | NodeKind::ForStatement
        | NodeKind::PreprocDef
        | NodeKind::PreprocFunctionDef
        | NodeKind::TranslationUnit => {}
        _ => return found,
    }
    // A label does not open a block.
    let is_label = |it: &Node<'_>| {
        matches!(
            it.kind(),
            NodeKind::CaseStatement | NodeKind::LabeledStatement
        )
    };
    let earlier = scope
        .tree()
        .declarations()
        .take_while(|it| it.id() <= usage.id());
    found.extend(earlier.filter(|it| it.ancestors().find(|outer| !is_label(outer)) == Some(scope)));
    found
}

/// The name at the heart of a declarator.
pub(super) fn declared_name(mut declarator: Node<'_>) -> Option<Node<'_>> {
    while !declarator.is_leaf() {
        declarator = inner_declarator(declarator)?;
    }
    Some(declarator)
}

fn inner_declarator(declarator: Node<'_>) -> Option<Node<'_>> {
    if matches!(
        declarator.kind(),
        NodeKind::ParenthesizedDeclarator | NodeKind::AbstractParenthesizedDeclarator
    ) {
        return declarator.named_children().next();
    }
    declarator.field(Field::Declarator)
}

/// The type that a declaration gives to a name or declarator in it. Also the type of a
/// `type_descriptor` or a `parameter_declaration`.
pub fn declared_type(node: Node<'_>) -> Option<Type> {
    if matches!(
        node.kind(),
        NodeKind::TypeDescriptor | NodeKind::ParameterDeclaration
    ) {
        return type_with(node, node.field(Field::Declarator), 0);
    }
    let mut declarator = node;
    while declarator.parent()?.kind().is_declarator() {
        declarator = declarator.parent()?;
    }
    type_with(declarator.parent()?, Some(declarator), 0)
}

fn type_with(
    declaration: Node<'_>,
    mut declarator: Option<Node<'_>>,
    mut depth: usize,
) -> Option<Type> {
    let name = declarator.and_then(declared_name);
    let mut ty = base_type(declaration, name)?.qualified(has_const(declaration));
    while let Some(layer) = declarator.filter(|layer| !layer.is_leaf()) {
        depth += 1;
        if depth > MAX_NESTING {
            return None;
        }
        ty = match layer.kind() {
            NodeKind::PointerDeclarator | NodeKind::AbstractPointerDeclarator => {
                Type::Pointer(Box::new(ty)).qualified(has_const(layer))
            }
            NodeKind::ArrayDeclarator | NodeKind::AbstractArrayDeclarator => Type::Array(
                Box::new(ty),
                layer.field(Field::Size).map(string).unwrap_or_default(),
            ),
            NodeKind::FunctionDeclarator | NodeKind::AbstractFunctionDeclarator => {
                function_type(ty, layer.field(Field::Parameters)?, depth)
            }
            _ => ty,
        };
        declarator = inner_declarator(layer);
    }
    Some(ty)
}

fn function_type(returns: Type, list: Node<'_>, depth: usize) -> Type {
    let declared = list
        .named_children()
        .filter(|node| node.kind() == NodeKind::ParameterDeclaration && node.text() != b"void");
    Type::Function {
        returns: Box::new(returns),
        parameters: declared
            .filter_map(|node| type_with(node, node.field(Field::Declarator), depth))
            .collect(),
        variadic: list
            .named_children()
            .any(|node| node.kind() == NodeKind::VariadicParameter),
    }
}

fn has_const(node: Node<'_>) -> bool {
    node.children().any(|child| {
        child.kind() == NodeKind::TypeQualifier
            && child
                .leaves()
                .any(|leaf| matches!(leaf.text(), b"const" | b"__const" | b"__const__"))
    })
}

fn base_type(declaration: Node<'_>, name: Option<Node<'_>>) -> Option<Type> {
    let specifier = declaration.field(Field::Type)?;
    // As in declarations, a struct with no tag is named after the first thing that it declares.
    let first = declaration
        .field(Field::Declarator)
        .and_then(declared_name)
        .or(name);
    let tag = || {
        specifier
            .field(Field::Name)
            .or(first)
            .map(string)
            .unwrap_or_default()
    };
    Some(match specifier.kind() {
        NodeKind::StructSpecifier => Type::Struct(tag()),
        NodeKind::UnionSpecifier => Type::Union(tag()),
        NodeKind::EnumSpecifier => Type::Enum(tag()),
        NodeKind::TypeIdentifier => Type::Typedef(string(specifier)),
        NodeKind::PrimitiveType | NodeKind::SizedTypeSpecifier => {
            Type::primitive(&specifier.leaves().map(Node::text).collect::<Vec<_>>())
        }
        _ => Type::Computed(string(specifier)),
    })
}

/// What a declaration in the tree declares, read as if it stood at the top of a file.
pub(super) fn declarations_in(node: Node<'_>) -> Vec<Declaration> {
    let text = node.text();
    let item = Item {
        range: 0..text.len(),
        kind: ItemKind::Declaration,
        line: 1,
    };
    declarations::of_item(text, &item)
}

/// The type that a macro such as `LIST_HEAD(name)` gives to a local variable.
pub(super) fn macro_declared_type(name: Node<'_>) -> Option<Type> {
    let blocks = name
        .ancestors()
        .filter(|scope| scope.kind() == NodeKind::CompoundStatement);
    let statements = blocks.flat_map(|block| {
        block
            .named_children()
            .take_while(|child| child.id() < name.id())
    });
    statements
        .filter(|statement| {
            matches!(
                statement.kind(),
                NodeKind::ExpressionStatement | NodeKind::MacroDeclaration
            )
        })
        .filter(|statement| {
            let mut names = statement
                .leaves()
                .filter(|leaf| leaf.kind() == NodeKind::Identifier);
            names
                .next()
                .is_some_and(|called| crate::Macros::builtin().template(called.text()).is_some())
        })
        .flat_map(declarations_in)
        .find(|found| {
            found.kind == DeclarationKind::Variable && found.name.as_bytes() == name.text()
        })?
        .ty()
}

/// A member of a struct that is defined inside the function that holds `usage`.
pub(super) fn local_member(usage: Node<'_>, tag: &str, name: &str) -> Option<Declaration> {
    let bodies = usage
        .tree()
        .nodes()
        .filter(|node| node.kind() == NodeKind::FieldDeclarationList);
    bodies
        .filter_map(|body| body.parent()?.parent())
        .filter(|declaration| {
            matches!(
                declaration.kind(),
                NodeKind::Declaration | NodeKind::TypeDefinition
            )
        })
        .flat_map(declarations_in)
        .find(|found| found.name == name && found.container.as_deref() == Some(tag))
}
