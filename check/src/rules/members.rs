//! Members that a struct has lost, or that became read-only.

use prequel_reduce::Kind;
use prequel_syntax::types::{initialized_struct, resolve};
use prequel_syntax::{Field, Node, NodeKind, Type, lexer};

use super::{Inspection, bare, text};
use crate::complaint::{Cause, Gravity, Proof};
use prequel_kernel::typing::{decayed, is_vague};

impl Inspection<'_> {
    /// The struct whose member an access names.
    pub(super) fn owner(&self, access: Node<'_>) -> Option<Type> {
        let object = decayed(&self.type_of(access.field(Field::Argument)?)?, &self.scope);
        let owner = match access.operator()? {
            "->" => object.target()?,
            _ => &object,
        };
        owner.tag().map(|_| owner.unqualified().clone())
    }

    pub(super) fn member_cause(&self, kind: Kind, tag: &str, name: Node<'_>) -> Option<Cause> {
        let mut cause = self.cause(kind, name);
        cause.container = Some(tag.to_owned());
        self.scope.members_of(tag).own.is_empty().then_some(cause)
    }

    pub(super) fn access(&self, access: Node<'_>) -> Option<()> {
        let (object, name) = (access.field(Field::Argument)?, access.field(Field::Field)?);
        if let Some(owner) = self.owner(access) {
            let keyword = if matches!(owner, Type::Union(_)) {
                "union"
            } else {
                "struct"
            };
            self.incomplete(owner.tag()?, keyword, name, Gravity::Error);
            return self.member(Kind::UnknownMember, owner.tag()?, name);
        }
        let ty = self.type_of(object).map(|ty| decayed(&ty, &self.scope));
        let is_open = |ty: &Type| is_vague(ty.target().unwrap_or(ty).unqualified());
        match ty.filter(|ty| !is_open(ty)) {
            Some(ty) => self.misused(object, &ty),
            None => self.member_of_unknown(Kind::UnknownMember, name),
        }
    }

    pub(super) fn designator(&self, designator: Node<'_>) -> Option<()> {
        let name = designator.leaves().next_back()?;
        match initialized_struct(designator, &self.scope) {
            Some(tag) => self.member(Kind::UnknownField, &tag, name),
            None => self.member_of_unknown(Kind::UnknownField, name),
        }
    }

    fn member(&self, kind: Kind, tag: &str, name: Node<'_>) -> Option<()> {
        // For an access that is the expression, and for a designator the pair with its value.
        let whole = name
            .ancestors()
            .find(|it| it.kind() != NodeKind::FieldDesignator)?;
        if !self.is_drivers(whole)
            || self.scope.members_of(tag).kernel.is_empty()
            || !self.scope.members_called(tag, text(name)).is_empty()
        {
            return None;
        }
        self.complain(self.member_cause(kind, tag, name)?, Proof::AbsentBefore)
    }

    /// Without the struct, a member is known to be lost only if no struct has one of its name.
    fn member_of_unknown(&self, kind: Kind, name: Node<'_>) -> Option<()> {
        let (pair, reading) = (self.pair?, self.scope.reading);
        if !self.is_drivers(name) || !reading.kernel.members_named(text(name)).is_empty() {
            return None;
        }
        let before = pair.old_kernel.members_named(text(name));
        let first = before.first()?;
        let is_own = reading
            .files
            .keys()
            .filter_map(|path| reading.expanded(path))
            .any(|file| {
                file.declared
                    .values()
                    .flatten()
                    .any(|own| own.declaration.name == text(name))
            });
        let header = reading.kernel.file(&first.path).unwrap_or_default();
        if is_own || lexer::identifiers(&header).any(|it| it == name.text()) {
            return None;
        }
        let mut cause = self.cause(kind, name);
        cause.container = first
            .declaration
            .container
            .clone()
            .filter(|_| before.len() == 1);
        self.complain(cause, Proof::Given)
    }

    /// `target` is assigned to, or incremented.
    pub(super) fn write(&self, target: Node<'_>) -> Option<()> {
        let access = Some(bare(target)).filter(|it| it.kind() == NodeKind::FieldExpression)?;
        let is_const = |ty: Type| matches!(resolve(ty, &self.scope), Type::Const(_));
        if self.is_drivers(access) && self.type_of(access).is_some_and(is_const) {
            let (owner, name) = (self.owner(access)?, access.field(Field::Field)?);
            let cause = self.member_cause(Kind::ReadOnlyMember, owner.tag()?, name)?;
            return self.complain(cause, Proof::AbsentBefore);
        }
        // The struct itself may now be reached through a pointer to const.
        let object = access.field(Field::Argument)?;
        let ty = decayed(&self.type_of(object)?, &self.scope);
        matches!(ty.target()?, Type::Const(_)).then(|| self.misused(object, &ty))?
    }
}
