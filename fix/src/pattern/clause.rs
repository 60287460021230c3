//! Clauses: the smallest parts of code that stand alone. One is a statement's expression, a
//! condition, a returned value, a declaration, or one initialiser.

use prequel_syntax::{Field, Node, NodeKind};

/// The clauses under a node, in order.
pub fn all(root: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if holds_clauses(node) {
            let children: Vec<_> = node.named_children().collect();
            pending.extend(children.into_iter().rev());
        } else {
            found.push(node);
        }
    }
    found
}

fn holds_clauses(node: Node<'_>) -> bool {
    let has_list = || {
        node.field(Field::Value)
            .is_some_and(|value| value.kind() == NodeKind::InitializerList)
    };
    match node.kind() {
        NodeKind::InitDeclarator | NodeKind::InitializerPair => has_list(),
        NodeKind::Declaration => node
            .named_children()
            .any(|child| child.kind() == NodeKind::InitDeclarator),
        kind if kind.is_jump() => false,
        NodeKind::TranslationUnit
        | NodeKind::FunctionDefinition
        | NodeKind::InitializerList
        | NodeKind::ElseClause
        | NodeKind::MacroDeclaration
        | NodeKind::PreprocDef
        | NodeKind::PreprocFunctionDef
        | NodeKind::Error => true,
        kind => kind.is_statement(),
    }
}

/// The clause that a node is in.
pub fn around(node: Node<'_>) -> Node<'_> {
    let inside = node.ancestors().take_while(|outer| !holds_clauses(*outer));
    inside.last().unwrap_or(node)
}

/// The statement that consists of this expression alone.
pub fn statement_of(expression: Node<'_>) -> Option<Node<'_>> {
    let mut outwards = expression.ancestors();
    let statement = outwards.find(|outer| outer.kind() != NodeKind::ParenthesizedExpression)?;
    // The last statement of `({ ... })` is its value.
    let block = statement
        .parent()
        .filter(|block| block.kind() == NodeKind::CompoundStatement);
    let is_value = block.is_some_and(|block| {
        let is_in_parentheses =
            block.parent().map(Node::kind) == Some(NodeKind::ParenthesizedExpression);
        is_in_parentheses && block.named_children().last() == Some(statement)
    });
    (statement.kind() == NodeKind::ExpressionStatement && !is_value).then_some(statement)
}

/// Whether the statement is the whole body of an `if`, an `else` or a loop.
pub fn is_controlled(statement: Node<'_>) -> bool {
    matches!(
        statement.field_name(),
        Some(Field::Body | Field::Consequence)
    ) || statement
        .parent()
        .is_some_and(|outer| outer.kind() == NodeKind::ElseClause)
}

/// Whether only the truth of the expression matters.
pub fn is_condition(expression: Node<'_>) -> bool {
    let Some(parent) = expression.parent() else {
        return false;
    };
    let operator = parent.operator();
    match parent.kind() {
        NodeKind::SwitchStatement => false,
        _ if expression.field_name() == Some(Field::Condition) => true,
        NodeKind::ParenthesizedExpression => is_condition(parent),
        _ => matches!(operator, Some("!" | "&&" | "||")),
    }
}

/// Whether the node is in a macro's definition, which a line break would end.
pub fn is_in_macro(node: Node<'_>) -> bool {
    (node.ancestors()).any(|outer| outer.kind().is_macro_definition())
}
