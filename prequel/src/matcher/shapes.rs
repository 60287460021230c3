//! Lists the runs of tokens that form a construct.
//!
//! Most are the nodes of the tree. The rest are what patterns write and the grammar has no node
//! for: a function without its return type, `struct device *`, the head of an `if`.

use std::cmp::Reverse;

use prequel_syntax::{Field, Node, NodeKind, TokenKind};

use super::Code;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Expression,
    Statement,
    Declaration,
    Type,
    /// Braces that initialise something.
    Braces,
    /// What statements can follow: a label, a directive, a declaration less its first words.
    Lead,
    /// A pattern can cover it, but no metavariable can.
    Other,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    pub start: usize,
    pub end: usize,
    pub class: Class,
    /// Its node, if the tree has one.
    pub node: Option<u32>,
}

pub(super) fn of(code: &Code) -> Vec<Shape> {
    let mut lister = Lister {
        code,
        shapes: Vec::new(),
    };
    if let Some(tree) = &code.tree {
        tree.nodes()
            .filter(|node| node.is_named())
            .for_each(|node| lister.node(node));
    }
    (0..code.len()).for_each(|at| lister.token(at));
    let mut shapes = lister.shapes;
    shapes.sort_by_key(|shape| (shape.start, Reverse(shape.end), shape.class));
    shapes.dedup_by_key(|shape| (shape.start, shape.end, shape.class));
    shapes
}

struct Lister<'c, 'a> {
    code: &'c Code<'a>,
    shapes: Vec<Shape>,
}

impl Lister<'_, '_> {
    fn add(&mut self, start: usize, end: usize, class: Class, node: Option<Node>) {
        if start < end && end <= self.code.len() {
            let node = node.map(Node::id);
            self.shapes.push(Shape {
                start,
                end,
                class,
                node,
            });
        }
    }

    /// The first token that starts at or after a byte.
    fn token_at(&self, offset: usize) -> usize {
        self.code
            .tokens
            .partition_point(|token| token.bytes.start < offset)
    }

    fn span(&self, node: Node) -> (usize, usize) {
        (
            self.token_at(node.range().start),
            self.token_at(node.range().end),
        )
    }

    fn node(&mut self, node: Node) {
        let (start, end) = self.span(node);
        let parent = node.parent().map_or(NodeKind::TranslationUnit, Node::kind);
        let class = match node.kind() {
            NodeKind::Declaration
            | NodeKind::FieldDeclaration
            | NodeKind::ParameterDeclaration
            | NodeKind::FunctionDefinition
            | NodeKind::TypeDefinition
            | NodeKind::MacroDeclaration => return self.declaration(node),
            NodeKind::TypeDescriptor => Class::Type,
            _ if is_type(node, parent) => return self.type_with_pointers(start, end),
            NodeKind::Identifier
                if matches!(node.field_name(), Some(Field::Declarator | Field::Name)) =>
            {
                return;
            }
            NodeKind::InitializerList => {
                if parent == NodeKind::InitializerPair {
                    self.add(start, end, Class::Expression, Some(node));
                }
                Class::Braces
            }
            NodeKind::Identifier | NodeKind::ConcatenatedString => Class::Expression,
            kind if kind.is_expression() => Class::Expression,
            kind if kind.is_statement() => {
                self.statement_parts(node, start, end);
                Class::Statement
            }
            NodeKind::InitializerPair
            | NodeKind::FieldDesignator
            | NodeKind::SubscriptDesignator
            | NodeKind::Enumerator
            | NodeKind::ElseClause => Class::Other,
            _ => return,
        };
        self.add(start, end, class, Some(node));
    }

    fn statement_parts(&mut self, node: Node, start: usize, end: usize) {
        match node.kind() {
            NodeKind::IfStatement
            | NodeKind::WhileStatement
            | NodeKind::ForStatement
            | NodeKind::SwitchStatement
                if start + 1 < end =>
            {
                self.add(start, self.code.after(start + 1), Class::Other, None);
            }
            NodeKind::LabeledStatement | NodeKind::CaseStatement => {
                if let Some(colon) = node.children().find(|child| child.is(":")) {
                    self.add(start, self.span(colon).1, Class::Lead, None);
                }
            }
            kind if kind.is_jump() => {
                self.add(start, end.saturating_sub(1), Class::Other, None);
            }
            _ => {}
        }
    }

    /// A type is read with or without its qualifiers, and with any number of its stars.
    fn type_with_pointers(&mut self, start: usize, end: usize) {
        let code = self.code;
        let qualifiers = (0..start)
            .rev()
            .take_while(|&at| code.is_qualifier(at))
            .count();
        let tail =
            (end..code.len()).take_while(|&at| code.text(at) == b"*" || code.is_optional(at));
        let ends = tail
            .filter(|&at| !code.tokens[at].is_hidden)
            .map(|at| at + 1);
        for end in ends.chain([end]) {
            (start - qualifiers..=start).for_each(|start| self.add(start, end, Class::Type, None));
        }
        let next = code.visible_from(end, code.len());
        if code.text(next) == b";" {
            self.add(start, next + 1, Class::Declaration, None);
        }
    }

    fn declaration(&mut self, node: Node) {
        let (start, end) = self.span(node);
        let optional = (start..end)
            .take_while(|&at| self.code.is_optional(at))
            .count();
        self.add(start, end, Class::Declaration, Some(node));
        let first = node
            .field(Field::Declarator)
            .map(|declarator| self.span(declarator).1);
        for start in start..=start + optional {
            self.add(start, end, Class::Lead, None);
            self.add(start, first.unwrap_or(end), Class::Other, None);
        }
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = declared_name(declarator) else {
                continue;
            };
            let (name_at, declarator_end) = (self.span(name).0, self.span(declarator).1);
            if node.kind() == NodeKind::FunctionDefinition {
                self.add(name_at, end, Class::Other, None);
            } else if declarator.kind() == NodeKind::InitDeclarator {
                // `int x = f();` is also the assignment `x = f();`.
                self.add(name_at, name_at + 1, Class::Expression, Some(name));
                self.add(name_at, declarator_end, Class::Other, None);
                if declarator_end + 1 == end {
                    self.add(name_at, end, Class::Lead, None);
                }
            }
        }
    }

    /// What tokens show by themselves, so that it is found where there is no tree, too.
    fn token(&mut self, at: usize) {
        let code = self.code;
        if code.tokens[at].kind == TokenKind::DirectiveStart {
            let length = code.tokens[at..]
                .iter()
                .position(|token| token.kind == TokenKind::DirectiveEnd);
            let end = length.map_or(code.len(), |length| at + length + 1);
            self.add(at, at + 2, Class::Other, None);
            self.add(at, end, Class::Lead, None);
        } else if matches!(code.text(at), b"struct" | b"union" | b"enum") && code.is_name(at + 1) {
            self.add(at, at + 2, Class::Other, None);
        } else if code.text(at + 1) == b"(" && code.is_ordinary_name(at) {
            let is_defined =
                code.tokens[at + 1].opens_parameters || (at > 0 && code.spells(at - 1, "#define"));
            let is_pointer_type =
                code.text(at + 2) == b"*" && code.text(code.after(at + 1)) == b"(";
            if !is_defined && !is_pointer_type {
                self.add(at, code.after(at + 1), Class::Expression, None);
            }
        } else if code.tokens[at].kind == TokenKind::Identifier && code.is_optional(at) {
            self.add(at, at + 1, Class::Other, None);
        }
    }
}

fn is_type(node: Node, parent: NodeKind) -> bool {
    node.kind().is_tagged_type()
        || (node.field_name() == Some(Field::Type) && parent != NodeKind::SizedTypeSpecifier)
}

fn declared_name(declarator: Node) -> Option<Node> {
    let inner = |node: &Node<'_>| node.kind().is_declarator();
    let mut node = declarator;
    while inner(&node) {
        node = node
            .field(Field::Declarator)
            .or_else(|| node.named_children().last())?;
    }
    Some(node)
}
