//! A function's definition or prototype in a tree.

use std::ops::Range;

use prequel_syntax::types::{declared_type, local_declaration};
use prequel_syntax::{Field, Node, NodeKind, Tree, Type};

use super::signature::{Parameter, Signature};
use super::tokens;

#[derive(Clone, Copy)]
pub struct Function<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    /// The parameters, with their parentheses.
    pub list: Node<'t>,
    pub body: Option<Node<'t>>,
}

impl<'t> Function<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        if !matches!(
            node.kind(),
            NodeKind::FunctionDefinition | NodeKind::Declaration
        ) {
            return None;
        }
        let mut declarator = node.field(Field::Declarator)?;
        while declarator.kind() != NodeKind::FunctionDeclarator {
            declarator = declarator.field(Field::Declarator)?;
        }
        Some(Self {
            node,
            name: declarator
                .field(Field::Declarator)
                .filter(|name| name.is_leaf())?,
            list: declarator.field(Field::Parameters)?,
            body: node.field(Field::Body),
        })
    }

    /// The definition or prototype of `name` that the tree holds.
    pub fn named(tree: &'t Tree, name: &str) -> Option<Self> {
        let mut all = tree.root().named_children().filter_map(Self::of);
        all.find(|function| function.name.text() == name.as_bytes())
    }

    pub fn around(node: Node<'t>) -> Option<Self> {
        let mut outwards = node.ancestors();
        Self::of(outwards.find(|node| node.kind() == NodeKind::FunctionDefinition)?)
    }

    pub fn parameters(&self) -> Vec<Node<'t>> {
        let is_real = |node: &Node<'_>| {
            node.kind() == NodeKind::ParameterDeclaration && tokens::show(*node) != "void"
        };
        self.list.named_children().filter(is_real).collect()
    }

    /// The bytes of each parameter, with the attributes that trees leave out.
    pub fn parameter_ranges(&self) -> Vec<Range<usize>> {
        let marks: Vec<_> = self
            .list
            .children()
            .filter(|child| !child.is_named())
            .collect();
        let between = marks
            .windows(2)
            .map(|pair| pair[0].range().end..pair[1].range().start);
        between.take(self.parameters().len()).collect()
    }

    pub fn signature(&self) -> Option<Signature> {
        let Type::Function {
            returns, variadic, ..
        } = declared_type(self.name)?
        else {
            return None;
        };
        let (text, start) = (self.list.text(), self.list.range().start);
        let parse = |range: Range<usize>| {
            Parameter::parse(&tokens::of(&text[range.start - start..range.end - start]))
        };
        Some(Signature {
            returns: *returns,
            parameters: self
                .parameter_ranges()
                .into_iter()
                .map(parse)
                .collect::<Option<_>>()?,
            variadic,
        })
    }

    /// From the first word of the result type to the function's name.
    pub fn result_range(&self) -> Option<Range<usize>> {
        let is_type = |child: &Node<'_>| {
            child.field_name() == Some(Field::Type) || child.kind() == NodeKind::TypeQualifier
        };
        let first = self.node.children().find(is_type)?;
        Some(first.range().start..self.name.range().end)
    }

    /// Where the body uses the parameter at this position.
    pub fn uses_of_parameter(&self, position: usize) -> Vec<Node<'t>> {
        let parameter = self.parameters().get(position).copied();
        let declared = parameter.and_then(declared_name);
        declared.map_or(Vec::new(), uses_of_local)
    }

    pub fn returns(&self) -> Vec<Node<'t>> {
        let all = self.body.into_iter().flat_map(Node::descendants);
        all.filter(|node| node.kind() == NodeKind::ReturnStatement)
            .collect()
    }

    pub fn statements(&self) -> Vec<Node<'t>> {
        self.body
            .into_iter()
            .flat_map(Node::named_children)
            .collect()
    }

    pub fn has_name(&self, name: &str) -> bool {
        let mut leaves = self.node.leaves();
        leaves.any(|leaf| leaf.text() == name.as_bytes() && leaf.kind() == NodeKind::Identifier)
    }
}

/// The `static` that a top-level definition or prototype opens with.
pub fn static_keyword(item: Node<'_>) -> Option<Node<'_>> {
    item.leaves().take(3).find(|leaf| leaf.text() == b"static")
}

/// The name that a parameter, a declaration or a declarator declares.
pub fn declared_name(mut node: Node<'_>) -> Option<Node<'_>> {
    while !node.is_leaf() {
        node = match node.kind() {
            NodeKind::ParenthesizedDeclarator => node.named_children().next()?,
            _ => node.field(Field::Declarator)?,
        };
    }
    (node.kind() == NodeKind::Identifier).then_some(node)
}

/// The declaration of a variable, parameter or member, if it declares nothing else.
pub fn sole_declaration(name: Node<'_>) -> Option<Node<'_>> {
    let declaration = name.ancestors().find(|it| it.kind().is_declaration())?;
    (declaration.fields(Field::Declarator).count() == 1).then_some(declaration)
}

/// Every use of a local variable or parameter, given the name in its declaration.
pub fn uses_of_local(declared: Node<'_>) -> Vec<Node<'_>> {
    let is_use = |leaf: &Node<'_>| {
        leaf.text() == declared.text()
            && leaf.kind() == NodeKind::Identifier
            && *leaf != declared
            && local_declaration(*leaf) == Some(declared)
    };
    declared.tree().root().leaves().filter(is_use).collect()
}

/// The node itself, or the parentheses around it.
pub fn with_parentheses(node: Node<'_>) -> Node<'_> {
    let is_grouping = |outer: &Node<'_>| {
        outer.kind() == NodeKind::ParenthesizedExpression
            && outer.field_name() != Some(Field::Condition)
    };
    node.ancestors()
        .take_while(is_grouping)
        .last()
        .unwrap_or(node)
}

/// The call that has this node as an argument, and the argument's position.
pub fn passed_to(node: Node<'_>) -> Option<(Node<'_>, usize)> {
    let node = with_parentheses(node);
    let list = node
        .parent()
        .filter(|list| list.kind() == NodeKind::ArgumentList)?;
    let position = list.named_children().position(|own| own == node)?;
    Some((list.parent()?, position))
}

pub fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    let list = call.field(Field::Arguments).into_iter();
    list.flat_map(Node::named_children).collect()
}

/// The call that this name heads.
pub fn call_of(name: Node<'_>) -> Option<Node<'_>> {
    name.parent()
        .filter(|_| name.field_name() == Some(Field::Function))
}
