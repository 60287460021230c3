//! Clauses: the smallest parts of code that stand alone. One is a statement's expression, a
//! condition, a returned value, a declaration, or one initialiser.

use prequel_syntax::Node;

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
        node.field("value")
            .is_some_and(|value| value.kind() == "initializer_list")
    };
    match node.kind() {
        "init_declarator" | "initializer_pair" => has_list(),
        "declaration" => node
            .named_children()
            .any(|child| child.kind() == "init_declarator"),
        "return_statement" | "goto_statement" | "break_statement" | "continue_statement" => false,
        "translation_unit"
        | "function_definition"
        | "initializer_list"
        | "else_clause"
        | "macro_declaration"
        | "preproc_def"
        | "preproc_function_def"
        | "ERROR" => true,
        kind => kind.ends_with("_statement"),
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
    let statement = outwards.find(|outer| outer.kind() != "parenthesized_expression")?;
    // The last statement of `({ ... })` is its value.
    let block = statement
        .parent()
        .filter(|block| block.kind() == "compound_statement");
    let is_value = block.is_some_and(|block| {
        block.named_children().last() == Some(statement)
            && block
                .parent()
                .is_some_and(|outer| outer.kind() == "parenthesized_expression")
    });
    (statement.kind() == "expression_statement" && !is_value).then_some(statement)
}

/// Whether the statement is the whole body of an `if`, an `else` or a loop.
pub fn is_controlled(statement: Node<'_>) -> bool {
    matches!(statement.field_name(), Some("body" | "consequence"))
        || statement
            .parent()
            .is_some_and(|outer| outer.kind() == "else_clause")
}

/// Whether only the truth of the expression matters.
pub fn is_condition(expression: Node<'_>) -> bool {
    let Some(parent) = expression.parent() else {
        return false;
    };
    let operator = parent.field("operator").map(Node::kind);
    match parent.kind() {
        "switch_statement" => false,
        _ if expression.field_name() == Some("condition") => true,
        "parenthesized_expression" => is_condition(parent),
        _ => matches!(operator, Some("!" | "&&" | "||")),
    }
}

/// Whether the node is in a macro's definition, which a line break would end.
pub fn is_in_macro(node: Node<'_>) -> bool {
    (node.ancestors()).any(|outer| outer.kind().starts_with("preproc_"))
}
