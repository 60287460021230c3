//! Where declarations are looked up, and the expansion of typedefs.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Type;
use crate::declarations::{self, Declaration, DeclarationKind};
use crate::items::{self, Item, ItemKind};
use crate::macros::Macros;

/// How many typedefs one type may pass through. Headers of several architectures can form a cycle.
const MAX_TYPEDEF_STEPS: usize = 32;

/// A source of declarations, such as the headers of one revision.
pub trait Definitions {
    /// Everything that is declared with this name, the likeliest first.
    fn lookup(&self, name: &str) -> Vec<Declaration>;

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        self.lookup(name)
            .into_iter()
            .find(|found| is_member_of(found, tag))
    }

    /// The members of a struct in order, if known. Only initialisers with no designator need them.
    fn members(&self, _tag: &str) -> Vec<Declaration> {
        Vec::new()
    }
}

fn is_member_of(declaration: &Declaration, tag: &str) -> bool {
    declaration.kind == DeclarationKind::Member && declaration.container.as_deref() == Some(tag)
}

/// Knows nothing.
pub struct NoDefinitions;

impl Definitions for NoDefinitions {
    fn lookup(&self, _name: &str) -> Vec<Declaration> {
        Vec::new()
    }
}

/// A file's own declarations, then those of its headers. The file is read on the first look-up.
pub struct FileDefinitions<'a> {
    src: &'a [u8],
    headers: &'a dyn Definitions,
    macros: &'a Macros,
    own: OnceLock<Own>,
}

struct Own {
    declarations: Vec<Declaration>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl<'a> FileDefinitions<'a> {
    pub fn new(src: &'a [u8], headers: &'a dyn Definitions) -> Self {
        Self {
            src,
            headers,
            macros: Macros::builtin(),
            own: OnceLock::new(),
        }
    }

    pub fn with_macros(self, macros: &'a Macros) -> Self {
        Self { macros, ..self }
    }

    fn own(&self) -> &Own {
        self.own.get_or_init(|| {
            let is_code = |item: &&Item| !matches!(item.kind, ItemKind::Include);
            let declarations: Vec<_> = items::split(self.src)
                .iter()
                .filter(is_code)
                .flat_map(|item| declarations::of_item_with(self.src, item, self.macros))
                .collect();
            let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (index, declaration) in declarations.iter().enumerate() {
                by_name
                    .entry(declaration.name.clone())
                    .or_default()
                    .push(index);
            }
            Own {
                declarations,
                by_name,
            }
        })
    }

    fn own_named(&self, name: &str) -> impl Iterator<Item = &Declaration> {
        let own = self.own();
        own.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &own.declarations[index])
    }
}

impl Definitions for FileDefinitions<'_> {
    /// The headers are spared if the file has more than a member or a tag of that name.
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        use DeclarationKind::{Enum, Export, Member, Struct};
        let mut found: Vec<_> = self.own_named(name).cloned().collect();
        if found
            .iter()
            .all(|own| matches!(own.kind, Member | Struct | Enum | Export))
        {
            found.extend(self.headers.lookup(name));
        }
        found
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        let own = self.own_named(name).find(|found| is_member_of(found, tag));
        own.cloned().or_else(|| self.headers.member(tag, name))
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        let all = self.own().declarations.iter();
        let own: Vec<_> = all
            .filter(|found| is_member_of(found, tag))
            .cloned()
            .collect();
        if own.is_empty() {
            self.headers.members(tag)
        } else {
            own
        }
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
