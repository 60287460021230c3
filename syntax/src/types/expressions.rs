//! Works out the type of an expression from declarations.

use std::cell::Cell;

use super::Type;
use super::definitions::{Definitions, expose};
use super::locals::{declared_type, local_declaration, local_member, macro_declared_type, string};
use crate::declarations::DeclarationKind;
use crate::tree::{Field, Node, NodeKind};

/// How many operands deep a type is followed.
const MAX_DEPTH: usize = 128;
/// How many operands are looked at. A chain of `typeof` can visit the same ones again and again.
const MAX_STEPS: usize = 2000;

/// Kernel macros whose value is their first argument.
const PASS_THROUGH: [&str; 9] = [
    "READ_ONCE",
    "ACCESS_ONCE",
    "rcu_dereference",
    "rcu_dereference_bh",
    "rcu_dereference_protected",
    "rcu_access_pointer",
    "rtnl_dereference",
    "per_cpu_ptr",
    "this_cpu_ptr",
];
/// Kernel macros whose value points to the type that is their second argument.
const POINTS_TO_SECOND: [&str; 7] = [
    "container_of",
    "container_of_const",
    "list_entry",
    "list_first_entry",
    "list_last_entry",
    "hlist_entry",
    "rb_entry",
];

/// The type as declared, so with its typedefs; [`super::resolve`] expands them. `None` if unknown.
pub fn type_of(expression: Node<'_>, definitions: &dyn Definitions) -> Option<Type> {
    Typer {
        definitions,
        steps: &Cell::new(0),
        depth: 0,
    }
    .of(expression)
}

/// The type of the member `name` of `owner`, for code at `usage`.
pub(super) fn member_type(
    usage: Node<'_>,
    owner: &Type,
    name: &str,
    definitions: &dyn Definitions,
) -> Option<Type> {
    let owner = expose(owner.clone(), definitions);
    let tag = owner.tag()?;
    definitions
        .member(tag, name)
        .or_else(|| local_member(usage, tag, name))?
        .ty()
}

#[derive(Clone, Copy)]
struct Typer<'d> {
    definitions: &'d dyn Definitions,
    steps: &'d Cell<usize>,
    depth: usize,
}

fn primitive(name: &str) -> Option<Type> {
    Some(Type::Primitive(name.to_owned()))
}

fn pointer(target: Type) -> Option<Type> {
    Some(Type::Pointer(Box::new(target)))
}

impl Typer<'_> {
    fn of(mut self, node: Node<'_>) -> Option<Type> {
        self.depth += 1;
        self.steps.set(self.steps.get() + 1);
        if self.depth > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return None;
        }
        let operator = || node.operator();
        match node.kind() {
            NodeKind::Identifier => self.name(node),
            NodeKind::FieldExpression => self.member(node),
            NodeKind::CallExpression => self.call(node),
            NodeKind::SubscriptExpression => self.target(node.field(Field::Argument)?),
            NodeKind::PointerExpression if operator()? == "*" => {
                self.target(node.field(Field::Argument)?)
            }
            NodeKind::PointerExpression => pointer(self.of(node.field(Field::Argument)?)?),
            NodeKind::CastExpression | NodeKind::CompoundLiteralExpression => {
                declared_type(node.field(Field::Type)?)
            }
            NodeKind::UnaryExpression if operator()? == "!" => primitive("int"),
            NodeKind::UnaryExpression | NodeKind::UpdateExpression => {
                self.of(node.field(Field::Argument)?)
            }
            NodeKind::AssignmentExpression => self.of(node.field(Field::Left)?),
            NodeKind::CommaExpression => self.of(node.field(Field::Right)?),
            NodeKind::BinaryExpression => self.binary(node),
            NodeKind::ConditionalExpression => self.conditional(node),
            // The last two are the value of `({ ... })`.
            NodeKind::ParenthesizedExpression
            | NodeKind::CompoundStatement
            | NodeKind::ExpressionStatement => self.of(node.named_children().last()?),
            NodeKind::SizeofExpression => Some(Type::Typedef("size_t".into())),
            NodeKind::StringLiteral | NodeKind::ConcatenatedString => pointer(primitive("char")?),
            NodeKind::CharLiteral => primitive("char"),
            NodeKind::NumberLiteral => Some(number_type(node.text())),
            _ => None,
        }
    }

    fn name(self, name: Node<'_>) -> Option<Type> {
        if let Some(declared) = local_declaration(name) {
            return self.local(declared);
        }
        macro_declared_type(name).or_else(|| {
            self.definitions
                .lookup(&string(name))
                .iter()
                .find_map(|found| match found.kind {
                    DeclarationKind::Variable | DeclarationKind::Function => found.ty(),
                    DeclarationKind::Enumerator => found
                        .container
                        .clone()
                        .map(Type::Enum)
                        .or_else(|| primitive("int")),
                    _ => None,
                })
        })
    }

    fn local(self, declared: Node<'_>) -> Option<Type> {
        let ty = declared_type(declared)?;
        let specifier = declared
            .ancestors()
            .find_map(|node| node.field(Field::Type))?;
        if specifier.text() == b"__auto_type" {
            return self.of(declared.parent()?.field(Field::Value)?);
        }
        if specifier
            .field(Field::Function)
            .is_none_or(|called| !string(called).contains("typeof"))
        {
            return Some(ty);
        }
        let operand = specifier.field(Field::Arguments)?.named_children().next()?;
        let base = if operand.kind() == NodeKind::TypeDescriptor {
            declared_type(operand)
        } else {
            self.of(operand)
        };
        Some(with_base(ty, base?))
    }

    fn target(self, pointer: Node<'_>) -> Option<Type> {
        match expose(self.of(pointer)?, self.definitions) {
            Type::Pointer(target) | Type::Array(target, _) => Some(*target),
            function @ Type::Function { .. } => Some(function),
            _ => None,
        }
    }

    fn member(self, access: Node<'_>) -> Option<Type> {
        let argument = access.field(Field::Argument)?;
        let owner = match access.operator()? {
            "->" => self.target(argument)?,
            _ => self.of(argument)?,
        };
        member_type(
            access,
            &owner,
            &string(access.field(Field::Field)?),
            self.definitions,
        )
    }

    fn call(self, call: Node<'_>) -> Option<Type> {
        let function = call.field(Field::Function)?;
        let argument =
            |position: usize| call.field(Field::Arguments)?.named_children().nth(position);
        let is_among = |names: &[&str]| names.iter().any(|name| name.as_bytes() == function.text());
        if is_among(&PASS_THROUGH) {
            return self.of(argument(0)?);
        }
        if is_among(&POINTS_TO_SECOND) {
            let named = argument(1)?;
            return pointer(if named.is_leaf() {
                Type::Typedef(string(named))
            } else {
                declared_type(named)?
            });
        }
        let callee = match expose(self.of(function)?, self.definitions) {
            Type::Pointer(target) => expose(*target, self.definitions),
            other => other,
        };
        Some(callee.callable()?.0.clone())
    }

    fn binary(self, node: Node<'_>) -> Option<Type> {
        let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
        let operator = node.operator()?;
        match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => return primitive("int"),
            "<<" | ">>" => return self.of(left),
            _ => {}
        }
        let (left_type, right_type) = (self.of(left), self.of(right));
        let target = |ty: &Option<Type>| expose(ty.clone()?, self.definitions).target().cloned();
        match (target(&left_type), target(&right_type)) {
            (Some(_), Some(_)) => Some(Type::Typedef("ptrdiff_t".into())),
            (Some(target), None) | (None, Some(target)) => pointer(target),
            _ if left.kind() == NodeKind::NumberLiteral => right_type,
            _ => left_type,
        }
    }

    fn conditional(self, node: Node<'_>) -> Option<Type> {
        let first = node
            .field(Field::Consequence)
            .or(node.field(Field::Condition))?;
        let known = self
            .of(first)
            .filter(|_| first.kind() != NodeKind::NumberLiteral);
        known.or_else(|| self.of(node.field(Field::Alternative)?))
    }
}

/// Puts `base` in the place of the `typeof(...)` at the heart of `ty`.
fn with_base(ty: Type, base: Type) -> Type {
    match ty {
        Type::Computed(_) => base,
        Type::Const(inner) => with_base(*inner, base).qualified(true),
        Type::Pointer(target) => Type::Pointer(Box::new(with_base(*target, base))),
        Type::Array(element, size) => Type::Array(Box::new(with_base(*element, base)), size),
        _ => ty,
    }
}

fn number_type(literal: &[u8]) -> Type {
    if literal.contains(&b'.') {
        return Type::primitive(&[b"double"]);
    }
    let suffix = literal.iter().rev().map_while(|byte| match byte {
        b'u' | b'U' => Some(&b"unsigned"[..]),
        b'l' | b'L' => Some(&b"long"[..]),
        _ => None,
    });
    Type::primitive(&suffix.collect::<Vec<_>>())
}
