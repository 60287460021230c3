//! Code as a small tree in one spelling, which is what rules are matched on and learnt from.
//!
//! Parentheses are dropped, and `a.m` is read as `(&a)->m`, so that one rule serves an object and a
//! pointer to it.

use std::ops::Range;

use prequel_syntax::{Field, Node, NodeKind};

use crate::code::function::declared_name;
use crate::code::tokens;

/// What lies deeper is one word. No rule looks so far, and the stack stays small.
const MAX_DEPTH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Word,
    /// A member's name, a type or punctuation.
    Mark,
    /// What is called, then the arguments.
    Call,
    /// The pointer, then the member's name.
    Member,
    /// The operator, then the operand.
    Prefix,
    /// The left side, the operator, and the right side. Assignments are among these.
    Binary,
    /// The designators, then the value.
    Initializer,
    Other,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub shape: Shape,
    /// Equal for terms that are the same code.
    pub key: String,
    pub kids: Vec<Term>,
    pub range: Range<usize>,
    /// The node that it was read from.
    pub node: u32,
    /// It is the `&a` of `a.m`, and its range is that of `a`.
    pub is_implied: bool,
}

impl Term {
    pub fn of(node: Node<'_>) -> Self {
        Self::read(node, 0)
    }

    fn read(node: Node<'_>, depth: usize) -> Self {
        let inner = |kid: Node<'_>| Self::read(kid, depth + 1);
        let field = |name| node.field(name).map(inner);
        let flat = |shape| Self::flat(shape, node);
        let is_type = node.kind().is_tagged_type()
            || matches!(
                node.kind(),
                NodeKind::TypeDescriptor
                    | NodeKind::MacroTypeSpecifier
                    | NodeKind::SizedTypeSpecifier
                    | NodeKind::StorageClassSpecifier
            );
        let (shape, kids): (_, Vec<Self>) = match node.kind() {
            NodeKind::FieldIdentifier | NodeKind::FieldDesignator => return flat(Shape::Mark),
            _ if is_type || !node.is_named() => return flat(Shape::Mark),
            NodeKind::ConcatenatedString => return flat(Shape::Word),
            _ if node.is_leaf() || depth > MAX_DEPTH => return flat(Shape::Word),
            NodeKind::ParenthesizedExpression if node.named_children().count() == 1 => {
                return node.named_children().map(inner).next().expect("one child");
            }
            NodeKind::CallExpression => {
                let arguments = crate::code::function::arguments(node)
                    .into_iter()
                    .map(inner);
                (
                    Shape::Call,
                    field(Field::Function)
                        .into_iter()
                        .chain(arguments)
                        .collect(),
                )
            }
            NodeKind::FieldExpression => {
                let is_dot = node.operator() == Some(".");
                let base =
                    field(Field::Argument).map(|base| if is_dot { base.address() } else { base });
                (
                    Shape::Member,
                    base.into_iter().chain(field(Field::Field)).collect(),
                )
            }
            NodeKind::InitDeclarator => {
                let name = declared_name(node)
                    .map(inner)
                    .or_else(|| field(Field::Declarator));
                let equals = node.children().find(|child| child.is("=")).map(inner);
                (
                    Shape::Binary,
                    [name, equals, field(Field::Value)]
                        .into_iter()
                        .flatten()
                        .collect(),
                )
            }
            NodeKind::InitializerPair => (
                Shape::Initializer,
                node.named_children().map(inner).collect(),
            ),
            kind => {
                let shape = match kind {
                    NodeKind::UnaryExpression | NodeKind::PointerExpression => Shape::Prefix,
                    NodeKind::BinaryExpression | NodeKind::AssignmentExpression => Shape::Binary,
                    _ => Shape::Other,
                };
                (shape, node.children().map(inner).collect())
            }
        };
        // What could not be parsed may lack parts.
        let is_whole = match shape {
            Shape::Member | Shape::Prefix => kids.len() == 2,
            Shape::Binary => kids.len() == 3,
            _ => !kids.is_empty(),
        };
        Self::branch(
            if is_whole { shape } else { Shape::Other },
            kids,
            node.range(),
            node.id(),
        )
    }

    /// The node as one word, whatever is under it.
    pub fn flat(shape: Shape, node: Node<'_>) -> Self {
        let leaves: Vec<String> = node.leaves().map(|leaf| spelling(leaf.text())).collect();
        Self {
            shape,
            key: leaves.join(" "),
            kids: Vec::new(),
            range: node.range(),
            node: node.id(),
            is_implied: false,
        }
    }

    fn branch(shape: Shape, kids: Vec<Self>, range: Range<usize>, node: u32) -> Self {
        let keys: Vec<&str> = kids.iter().map(|kid| kid.key.as_str()).collect();
        Self {
            shape,
            key: format!("({} {})", shape as u8, keys.join(" ")),
            kids,
            range,
            node,
            is_implied: false,
        }
    }

    fn address(self) -> Self {
        let (range, node) = (self.range.clone(), self.node);
        let operator = Self {
            shape: Shape::Mark,
            key: "&".to_owned(),
            kids: Vec::new(),
            range: range.start..range.start,
            node,
            is_implied: true,
        };
        Self {
            is_implied: true,
            ..Self::branch(Shape::Prefix, vec![operator, self], range, node)
        }
    }

    pub fn operator(&self) -> Option<&str> {
        match self.shape {
            Shape::Prefix => Some(&self.kids[0].key),
            Shape::Binary => Some(&self.kids[1].key),
            _ => None,
        }
    }

    pub fn is_assignment(&self) -> bool {
        let is_test = |operator: &str| matches!(operator, "==" | "!=" | "<=" | ">=");
        self.operator()
            .is_some_and(|operator| operator.ends_with('=') && !is_test(operator))
    }

    pub fn callee(&self) -> Option<&str> {
        (self.shape == Shape::Call).then(|| self.kids[0].key.as_str())
    }

    /// Itself and all under it, parents first.
    pub fn all(&self) -> Vec<&Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(term) = pending.pop() {
            found.push(term);
            pending.extend(term.kids.iter().rev());
        }
        found
    }

    pub fn contains(&self, part: &Self) -> bool {
        self.key.contains(&part.key) && self.all().iter().any(|own| own.is_same(part))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.key == other.key && self.shape == other.shape
    }

    /// The terms from this one down to the word at `offset`.
    pub fn path_to(&self, offset: usize) -> Vec<&Self> {
        let down = |term: &&'_ Self| term.kids.iter().position(|kid| kid.range.contains(&offset));
        std::iter::successors(Some(self), |term| Some(&term.kids[down(term)?])).collect()
    }

    /// A number, a string or `NULL`: the same value in any driver.
    pub fn is_literal(&self) -> bool {
        self.shape == Shape::Word
            && (!tokens::is_name(&self.key) || matches!(&*self.key, "NULL" | "true" | "false"))
    }

    /// The code as its author wrote it.
    pub fn text(&self, source: &[u8]) -> Vec<u8> {
        let written = &source[self.range.clone()];
        match (self.is_implied, self.kids.get(1)) {
            (true, Some(object)) if object.is_postfix() => [b"&", written].concat(),
            (true, _) => [b"&(", written, b")"].concat(),
            _ => written.to_vec(),
        }
    }

    pub fn is_address(&self) -> bool {
        self.shape == Shape::Prefix && self.operator() == Some("&")
    }

    /// Whether `->m` or `[i]` can follow it with no parentheses.
    pub fn is_postfix(&self) -> bool {
        match self.shape {
            Shape::Word | Shape::Mark | Shape::Call | Shape::Member => true,
            Shape::Other => self.kids.last().is_some_and(|last| last.key == "]"),
            _ => false,
        }
    }
}

/// Two strings that differ only in bytes that are not UTF-8 must not get one key.
fn spelling(token: &[u8]) -> String {
    str::from_utf8(token).map_or_else(|_| token.escape_ascii().to_string(), str::to_owned)
}
