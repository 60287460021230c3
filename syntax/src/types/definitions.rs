//! Where declarations are looked up, and the expansion of typedefs.

use super::Type;
use crate::declarations::{Declaration, DeclarationKind};

/// How many typedefs one type may pass through. Headers of several architectures can form a cycle.
const MAX_TYPEDEF_STEPS: usize = 32;

/// A source of declarations, such as the headers of one revision.
pub trait Definitions {
    /// Everything that is declared with this name, the likeliest first.
    fn lookup(&self, name: &str) -> Vec<Declaration>;

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.lookup(name)
            .into_iter()
            .find(|found| found.is_member_of(tag))
    }

    /// The members of a struct in order, if known. Only initialisers with no designator need them.
    fn members(&self, _tag: &str) -> Vec<Declaration> {
        Vec::new()
    }
}

/// Knows nothing.
pub struct NoDefinitions;

impl Definitions for NoDefinitions {
    fn lookup(&self, _name: &str) -> Vec<Declaration> {
        Vec::new()
    }
}

/// The type that the typedef `name` stands for, one step.
fn typedef_target(name: &str, definitions: &dyn Definitions) -> Option<Type> {
    let found = definitions.lookup(name).into_iter();
    let typedefs = found.filter(|found| found.kind == DeclarationKind::Typedef);
    // Code that is shared with other systems defines the kernel's types again, through macros.
    let is_macro =
        |ty: &Type| matches!(ty, Type::Typedef(name) if !name.contains(char::is_lowercase));
    // A size is an `int` on 32-bit machines alone, and must not pass for one everywhere.
    let is_narrow = |ty: &Type| !ty.to_string().contains("long");
    let targets = typedefs.filter_map(|found| found.ty());
    targets.min_by_key(|ty| (is_macro(ty), is_narrow(ty)))
}

/// Expands the known typedefs, also behind pointers and in arrays.
pub fn resolve(ty: Type, definitions: &dyn Definitions) -> Type {
    expand(ty, definitions, MAX_TYPEDEF_STEPS)
}

fn expand(ty: Type, definitions: &dyn Definitions, steps: usize) -> Type {
    let inner = |ty: Box<Type>| expand(*ty, definitions, steps);
    match ty {
        Type::Typedef(ref name) if steps > 0 => match typedef_target(name, definitions) {
            Some(target) => expand(target, definitions, steps - 1),
            None => ty,
        },
        Type::Const(ty) => inner(ty).qualified(true),
        Type::Pointer(target) => Type::Pointer(Box::new(inner(target))),
        Type::Array(element, size) => Type::Array(Box::new(inner(element)), size),
        _ => ty,
    }
}

/// Expands typedefs until the outermost layer is not one, and drops its `const`.
pub(super) fn expose(mut ty: Type, definitions: &dyn Definitions) -> Type {
    for _ in 0..MAX_TYPEDEF_STEPS {
        ty = match ty {
            Type::Const(inner) => *inner,
            Type::Typedef(ref name) => match typedef_target(name, definitions) {
                Some(target) => target,
                None => break,
            },
            _ => break,
        };
    }
    ty
}
