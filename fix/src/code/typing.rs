//! Compares C types, and looks names up in a driver and two kernels together.

use prequel_kernel::Kernel;
use prequel_syntax::types::{Definitions, resolve};
use prequel_syntax::{Declaration, Type, looks_like_typedef};

/// The first source that knows a name answers.
pub struct Chain<'a>(pub Vec<&'a dyn Definitions>);

impl Definitions for Chain<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        let mut answers = self.0.iter().map(|source| source.lookup(name));
        answers.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.0.iter().find_map(|source| source.member(tag, name))
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        let mut answers = self.0.iter().map(|source| source.members(tag));
        answers.find(|found| !found.is_empty()).unwrap_or_default()
    }
}

/// Whether the compiler takes the two for one type, as parameters.
pub fn is_same(left: &Type, right: &Type, kernel: &Kernel) -> bool {
    let plain = |ty: &Type| match resolve(ty.clone(), kernel).unqualified().clone() {
        Type::Array(element, _) => Type::Pointer(element),
        other => other,
    };
    left == right || plain(left) == plain(right)
}

/// Whether code written for one type means the same with the other.
pub fn is_interchangeable(left: &Type, right: &Type, kernel: &Kernel) -> bool {
    let plain = |ty: &Type| without_const(&resolve(ty.clone(), kernel));
    let (left, right) = (plain(left), plain(right));
    let is_bytes =
        |ty: &Type| matches!(ty.target(), Some(Type::Primitive(name)) if name.ends_with("char"));
    left == right
        || is_integer(&left, kernel) && is_integer(&right, kernel)
        || is_bytes(&left) && is_bytes(&right)
}

/// Whether a value of one type may be passed where the other is wanted.
pub fn fits(given: &Type, wanted: &Type, kernel: &Kernel) -> bool {
    let is_opaque = |ty: &Type| ty.target().is_some_and(is_void);
    let are_pointers = given.target().is_some() && wanted.target().is_some();
    is_interchangeable(given, wanted, kernel)
        || are_pointers && (is_opaque(given) || is_opaque(wanted))
}

pub fn is_integer(ty: &Type, kernel: &Kernel) -> bool {
    match resolve(ty.clone(), kernel).unqualified() {
        Type::Primitive(name) => name != "void",
        Type::Enum(_) => true,
        // What is left unresolved leads to the compiler's own types.
        Type::Typedef(name) => looks_like_typedef(name.as_bytes()),
        _ => false,
    }
}

pub fn is_void(ty: &Type) -> bool {
    matches!(ty.unqualified(), Type::Primitive(name) if name == "void")
}

pub fn points_to_const(ty: &Type) -> bool {
    matches!(ty.target(), Some(Type::Const(_)))
}

/// The tag of a struct, or of the struct that a pointer points to.
pub fn tag_behind(ty: &Type) -> Option<&str> {
    ty.target().unwrap_or(ty).tag()
}

/// The type with no `const` at any level.
pub fn without_const(ty: &Type) -> Type {
    match ty.unqualified() {
        Type::Pointer(target) | Type::Array(target, _) => {
            Type::Pointer(without_const(target).into())
        }
        other => other.clone(),
    }
}
