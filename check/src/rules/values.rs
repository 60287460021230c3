//! Values whose type no longer suits where they go.

use prequel_reduce::Kind;
use prequel_syntax::condition;
use prequel_syntax::types::{Definitions, declared_type, initialized_struct, local_declaration};
use prequel_syntax::{DeclarationKind, Field, Node, NodeKind, Type};

use super::{Inspection, bare, text};
use crate::complaint::{Cause, Complaint, Gravity, Proof};
use prequel_kernel::typing::{Mismatch, decayed, mismatch};

/// From this version on, gcc refuses to mix integers and pointers, as clang does.
const STRICT_GCC: i64 = 140_000;

impl Inspection<'_> {
    /// The kernel's declaration that gives an expression its type.
    pub(super) fn source_of(&self, value: Node<'_>) -> Option<Cause> {
        let value = bare(value);
        let (kind, named) = match value.kind() {
            NodeKind::CallExpression => (Kind::ReturnType, bare(value.field(Field::Function)?)),
            NodeKind::PointerExpression | NodeKind::SubscriptExpression => {
                return self.source_of(value.field(Field::Argument)?);
            }
            _ => (Kind::FieldType, value),
        };
        self.declaration_of(kind, named)
    }

    /// The cause for a name or a member, unless the driver declares it.
    pub(super) fn declaration_of(&self, kind: Kind, named: Node<'_>) -> Option<Cause> {
        match named.kind() {
            NodeKind::FieldExpression => {
                self.member_cause(kind, self.owner(named)?.tag()?, named.field(Field::Field)?)
            }
            NodeKind::Identifier if local_declaration(named).is_none() => {
                let resolution = self.scope.name(text(named));
                let is_kernels = resolution.own.is_empty() && !resolution.kernel.is_empty();
                is_kernels.then(|| self.cause(kind, named))
            }
            _ => None,
        }
    }

    /// Complains unless `value` suits a `slot`, whose own declaration is `receiver`.
    pub(super) fn store(
        &self,
        slot: &Type,
        value: Node<'_>,
        receiver: impl FnOnce() -> Option<Cause>,
    ) -> Option<()> {
        let inner = bare(value);
        let is_null = inner.kind() == NodeKind::NumberLiteral
            && text(inner).trim_end_matches(['u', 'U', 'l', 'L']) == "0";
        if !self.is_drivers(value) || (is_null && decayed(slot, &self.scope).tag().is_none()) {
            return None;
        }
        let given = self.type_of(value)?;
        let found = mismatch(slot, &given, &self.scope, self.scope.reading.kernel)?;
        let (mut receiver, mut source) = (receiver(), self.source_of(value));
        if let Some(cause) = &mut receiver {
            if cause.kind == Kind::FieldType && decayed(slot, &self.scope).callable().is_some() {
                cause.kind = Kind::CallbackType;
            }
            cause.details.expected_type = Some(slot.to_string());
            cause.details.actual_type = Some(match given {
                Type::Function { .. } => Type::Pointer(Box::new(given.clone())).to_string(),
                _ => given.to_string(),
            });
            let named = Some(inner)
                .filter(|it| it.kind() != NodeKind::PointerExpression)
                .or(inner.field(Field::Argument));
            cause.details.value = named
                .filter(|it| it.kind() == NodeKind::Identifier)
                .map(|it| text(it).to_owned());
        }
        if let Some(cause) = &mut source {
            cause.details.expected_type = Some(given.to_string());
            cause.details.actual_type = Some(slot.to_string());
        }
        let lost = [slot, &given]
            .into_iter()
            .find_map(|ty| self.lost_tag(ty, value));
        let causes: Vec<_> = [lost, receiver, source].into_iter().flatten().collect();
        let complaint = Complaint {
            offset: self.mark(value).offset,
            causes: causes.clone(),
            ..Complaint::new(self.path, causes.first()?.clone(), Proof::AbsentBefore)
        };
        self.weigh(complaint, self.gravity(found))
    }

    /// A struct in the type that only the old kernel has. Its new name is what the other side wants.
    fn lost_tag(&self, ty: &Type, at: Node<'_>) -> Option<Cause> {
        if let Some((returns, parameters)) = ty.callable() {
            return parameters
                .iter()
                .chain([returns])
                .find_map(|it| self.lost_tag(it, at));
        }
        let tag = ty.target().unwrap_or(ty).tag()?;
        let is_lost = self.scope.members_of(tag).own.is_empty()
            && self.scope.reading.kernel.members(tag).is_empty()
            && !self.pair?.old_kernel.members(tag).is_empty();
        let cause = Cause::new(Kind::IncompleteType, tag, self.mark(at).offset);
        is_lost.then(|| cause.with(|it| it.tag = Some("struct".to_owned())))
    }

    fn gravity(&self, found: Mismatch) -> Gravity {
        let view = &self.scope.reading.view;
        let gcc = || condition::value("CONFIG_GCC_VERSION", view.macros(self.scope.unit)?);
        let is_lenient = match found {
            Mismatch::DropsConst => true,
            Mismatch::IntegerAndPointer => gcc().is_some_and(|it| (1..STRICT_GCC).contains(&it)),
            Mismatch::Incompatible => false,
        };
        match is_lenient && !view.warnings_are_errors(self.scope.unit) {
            true => Gravity::Warning,
            false => Gravity::Error,
        }
    }

    /// `value` has a type that its operator cannot take.
    pub(super) fn misused(&self, value: Node<'_>, ty: &Type) -> Option<()> {
        let cause = self.source_of(value).filter(|_| self.is_drivers(value))?;
        self.complain(
            cause.with(|it| it.expected_type = Some(ty.to_string())),
            Proof::AbsentBefore,
        )
    }

    pub(super) fn operator(&self, operation: Node<'_>) -> Option<()> {
        operation
            .named_children()
            .for_each(|operand| _ = self.scalar(operand));
        None
    }

    fn scalar(&self, operand: Node<'_>) -> Option<()> {
        if !matches!(
            bare(operand).kind(),
            NodeKind::FieldExpression | NodeKind::CallExpression
        ) {
            return None;
        }
        let ty = self.type_of(operand)?;
        decayed(&ty, &self.scope).tag()?;
        self.misused(operand, &ty)
    }

    pub(super) fn assignment(&self, assignment: Node<'_>) -> Option<()> {
        let (target, value) = (
            assignment.field(Field::Left)?,
            assignment.field(Field::Right)?,
        );
        self.write(target);
        if assignment.operator()? != "=" {
            return self.operator(assignment);
        }
        let slot = self.type_of(target)?;
        if matches!(slot, Type::Array(..)) {
            return self.misused(target, &slot);
        }
        self.store(&slot, value, || self.source_of(target))
    }

    pub(super) fn initialized_variable(&self, declarator: Node<'_>) -> Option<()> {
        let slot = declared_type(declarator).filter(|ty| !matches!(ty, Type::Array(..)))?;
        self.store(&slot, declarator.field(Field::Value)?, || None)
    }

    pub(super) fn returned(&self, statement: Node<'_>) -> Option<()> {
        let function = statement
            .ancestors()
            .find(|it| it.kind() == NodeKind::FunctionDefinition)?;
        let ty = declared_type(function.field(Field::Declarator)?)?;
        let returns = ty
            .callable()
            .map(|it| it.0)
            .filter(|it| !prequel_kernel::typing::is_void(it))?;
        self.store(returns, statement.named_children().next()?, || None)
    }

    pub(super) fn initializers(&self, list: Node<'_>) -> Option<()> {
        for pair in list
            .named_children()
            .filter(|it| it.kind() == NodeKind::InitializerPair)
        {
            self.designated(pair);
        }
        self.positional(list)
    }

    fn designated(&self, pair: Node<'_>) -> Option<()> {
        let designator = pair
            .fields(Field::Designator)
            .last()
            .filter(|it| it.kind() == NodeKind::FieldDesignator)?;
        let (tag, name) = (
            initialized_struct(designator, &self.scope)?,
            designator.leaves().next_back()?,
        );
        let slot = self
            .scope
            .member(&tag, text(name))?
            .ty()
            .filter(|ty| !matches!(ty, Type::Array(..)))?;
        self.store(&slot, pair.field(Field::Value)?, || {
            self.member_cause(Kind::FieldType, &tag, name)
        })
    }

    /// Stops at the first member that is an aggregate, since its braces may be left out.
    fn positional(&self, list: Node<'_>) -> Option<()> {
        let elements = || {
            list.named_children()
                .take_while(|it| it.kind() != NodeKind::InitializerPair)
        };
        elements().next()?;
        let tag = initialized_struct(list, &self.scope)?;
        let members = self.scope.members_of(&tag);
        let is_plain = || {
            let texts = self.scope.reading.kernel.definitions(&tag);
            texts
                .iter()
                .all(|it| it.text.matches('{').count() <= 1 && !it.text.contains('#'))
        };
        for (element, member) in elements().zip(&members.kernel) {
            let member =
                Some(&member.declaration).filter(|it| it.kind == DeclarationKind::Member)?;
            let slot = member.ty()?;
            let is_aggregate =
                matches!(slot, Type::Array(..)) || decayed(&slot, &self.scope).tag().is_some();
            if is_aggregate
                && !matches!(
                    element.kind(),
                    NodeKind::InitializerList | NodeKind::StringLiteral
                )
            {
                return None;
            }
            if !is_aggregate
                && self.type_of(element).is_some_and(|ty| {
                    mismatch(&slot, &ty, &self.scope, self.scope.reading.kernel).is_some()
                })
                && is_plain()
            {
                let mut cause =
                    Cause::new(Kind::FieldType, &member.name, self.mark(element).offset);
                cause.container = Some(tag.clone());
                self.store(&slot, element, || Some(cause));
            }
        }
        None
    }
}
