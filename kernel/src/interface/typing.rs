//! Compares C types: whether two are the same, mean the same, or may be stored one in the other.

use prequel_syntax::types::{Definitions, resolve};
use prequel_syntax::{Type, looks_like_typedef};

use crate::Kernel;

/// Whether the compiler takes the two for one type, as parameters.
pub fn is_same(left: &Type, right: &Type, kernel: &Kernel) -> bool {
    sameness(
        &decayed(left, kernel),
        &decayed(right, kernel),
        kernel,
        kernel,
    ) == Sameness::Same
}

/// Whether code written for one type means the same with the other.
pub fn is_interchangeable(left: &Type, right: &Type, kernel: &Kernel) -> bool {
    let plain = |ty: &Type| without_const(&resolve(ty.clone(), kernel));
    let (left, right) = (plain(left), plain(right));
    let is_bytes =
        |ty: &Type| matches!(ty.target(), Some(Type::Primitive(name)) if name.ends_with("char"));
    is_same(&left, &right, kernel)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    DropsConst,
    /// An integer for a pointer, or the reverse.
    IntegerAndPointer,
    Incompatible,
}

/// `None` if the value fits, or if too little is known to say that it does not.
pub fn mismatch(
    slot: &Type,
    value: &Type,
    scope: &dyn Definitions,
    kernel: &Kernel,
) -> Option<Mismatch> {
    let (slot, value) = (decayed(slot, scope), decayed(value, scope));
    match (&slot, &value) {
        _ if is_vague(&slot) || is_vague(&value) => None,
        (Type::Pointer(wanted), Type::Pointer(given)) => {
            let (bare_wanted, bare_given) = (wanted.unqualified(), given.unqualified());
            let fits = is_void(bare_wanted)
                || is_void(bare_given)
                || differ_only_in_sign(bare_wanted, bare_given)
                || !differ(bare_wanted, bare_given, scope, kernel);
            let drops_const = matches!(**given, Type::Const(_))
                && !matches!(**wanted, Type::Const(_))
                && !is_vague(wanted);
            match fits {
                true => drops_const.then_some(Mismatch::DropsConst),
                false => Some(Mismatch::Incompatible),
            }
        }
        _ if slot.tag().is_some() && matches!(slot, Type::Union(_)) && value.tag().is_none() => {
            // A transparent union takes the type of any of its members.
            None
        }
        _ if slot.tag() != value.tag() || is_void(&value) => Some(Mismatch::Incompatible),
        (Type::Primitive(name), Type::Pointer(_)) if name == "_Bool" => None,
        (Type::Pointer(_), _) | (_, Type::Pointer(_)) => Some(Mismatch::IntegerAndPointer),
        _ => None,
    }
}

/// Of two types with several parts, the worst part decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sameness {
    Same,
    /// A typedef could not be found, or one is an enum and the other may be its number type.
    Unknown,
    Different,
}

/// The one comparison on which all the others rest.
fn sameness(left: &Type, right: &Type, scope: &dyn Definitions, kernel: &Kernel) -> Sameness {
    use Type::{Array, Const, Enum, Function, Pointer, Primitive};
    let compare = |left: &Type, right: &Type| sameness(left, right, scope, kernel);
    if left == right {
        return Sameness::Same;
    }
    match (
        &resolve(left.clone(), scope),
        &resolve(right.clone(), scope),
    ) {
        (left, right) if left == right => Sameness::Same,
        (left, right) if is_vague(left.unqualified()) || is_vague(right.unqualified()) => {
            Sameness::Unknown
        }
        (Const(left), Const(right))
        | (Pointer(left), Pointer(right))
        | (Array(left, _), Array(right, _)) => compare(left, right),
        (
            Function {
                returns,
                parameters,
                variadic,
            },
            Function {
                returns: other_returns,
                parameters: others,
                variadic: other_variadic,
            },
        ) if parameters.len() == others.len() && variadic == other_variadic => {
            let pairs = parameters.iter().zip(others);
            let each =
                pairs.map(|(it, other)| compare(&decayed(it, scope), &decayed(other, scope)));
            each.fold(
                compare(returns.unqualified(), other_returns.unqualified()),
                Ord::max,
            )
        }
        (Enum(tag), Primitive(name)) | (Primitive(name), Enum(tag))
            if may_hold(tag, name, kernel) =>
        {
            Sameness::Unknown
        }
        _ => Sameness::Different,
    }
}

/// An enum is an unsigned int, unless one of its values is negative.
fn may_hold(tag: &str, number: &str, kernel: &Kernel) -> bool {
    let bodies = kernel.definitions(tag);
    let may_be_signed = bodies.is_empty() || bodies.iter().any(|it| it.text.contains("= -"));
    number == "unsigned int" || number == "int" && may_be_signed
}

/// Whether two types are known not to be the same one.
pub fn differ(left: &Type, right: &Type, scope: &dyn Definitions, kernel: &Kernel) -> bool {
    sameness(left, right, scope, kernel) == Sameness::Different
}

/// The type as a value has it: with no typedef, no outer `const`, and no array or function.
pub fn decayed(ty: &Type, scope: &dyn Definitions) -> Type {
    let resolved = resolve(ty.clone(), scope);
    match resolved.unqualified().clone() {
        Type::Array(element, _) => Type::Pointer(element),
        function @ Type::Function { .. } => Type::Pointer(Box::new(function)),
        other => other,
    }
}

/// A typedef that is left after resolving is one whose definition was not found.
pub fn is_vague(ty: &Type) -> bool {
    matches!(ty, Type::Typedef(_) | Type::Computed(_))
        || matches!(ty, Type::Primitive(name) if name == "__auto_type")
}

/// Kbuild turns the warning about these off.
fn differ_only_in_sign(left: &Type, right: &Type) -> bool {
    fn unsigned(ty: &Type) -> Option<&str> {
        match ty {
            Type::Primitive(name) => {
                Some(name.trim_start_matches("un").trim_start_matches("signed "))
            }
            _ => None,
        }
    }
    unsigned(left).is_some() && unsigned(left) == unsigned(right)
}
