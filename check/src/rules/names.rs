//! Names and tags that the new kernel no longer declares, or no longer declares in sight.

use prequel_kernel::{Evidence, Found};
use prequel_reduce::Kind;
use prequel_syntax::types::local_declaration;
use prequel_syntax::{DeclarationKind, Field, Node, NodeKind, is_keyword};

use super::{Inspection, text};
use crate::complaint::{Cause, Complaint, Gravity, Proof};
use crate::reading::{Origin, is_ordinary, is_tag};

/// Whether the node is a name that is being declared, or a tag.
fn is_declared_here(name: Node<'_>) -> bool {
    matches!(name.field_name(), Some(Field::Declarator | Field::Name))
        || name
            .parent()
            .is_some_and(|parent| parent.kind() == NodeKind::ParenthesizedDeclarator)
}

impl Inspection<'_> {
    pub(super) fn name(&self, node: Node<'_>) -> Option<()> {
        let (pair, name) = (self.pair?, text(node));
        if is_declared_here(node) || is_keyword(node.text()) || name.starts_with("__builtin_") {
            return None;
        }
        let is_called = node.field_name() == Some(Field::Function);
        if local_declaration(node).is_some() && !is_called {
            return None;
        }
        let resolution = self.scope.name(name);
        // A typedef can outlive the macro of the same name, and cannot be called.
        let is_only_type = is_called
            && !self.scope.may_be_macro(name)
            && resolution
                .visible()
                .find(|it| is_ordinary(it))
                .is_some_and(|it| it.kind == DeclarationKind::Typedef);
        if self.scope.knows(name) && !is_only_type {
            return self.linkage(node);
        }
        let origin = self.mark(node).origin;
        let elsewhere = resolution
            .unreached
            .iter()
            .find(|it| !is_tag(&it.declaration));
        let was_declared = !pair.old_kernel.declared(name).is_empty();
        let is_hopeless = !was_declared && elsewhere.is_none() && !is_called;
        if is_hopeless
            || local_declaration(node).is_some()
            || (origin == Origin::KernelMacro && elsewhere.is_none())
        {
            return None;
        }
        let old = self.old();
        let is_new_code = !pair.old().is_live(self.path, self.mark(node).offset);
        let was_known = old.is_some_and(|old| old.knows(name));
        // History does not list what macros declare, so there a name that neither kernel has may exist.
        let is_listed = was_declared || self.scope.reading.kernel.evidence() < Evidence::History;
        if !(was_known || (is_new_code && is_listed && (is_called || elsewhere.is_none()))) {
            return None;
        }
        if !is_only_type && self.scope.generates(name) {
            return None;
        }
        let kind = match node.kind() {
            NodeKind::TypeIdentifier => Kind::UnknownType,
            _ if is_called => Kind::UnknownFunction,
            _ => Kind::UnknownIdentifier,
        };
        let before = old.map(|old| old.name(name));
        let mut cause = self.cause(kind, node);
        cause.details.declared_in = before.and_then(|it| Some(it.kernel.first()?.path.clone()));
        self.complain(out_of_sight(cause, elsewhere), Proof::Given)
    }

    pub(super) fn tag(&self, specifier: Node<'_>) -> Option<()> {
        let tag = specifier
            .field(Field::Name)
            .filter(|_| specifier.field(Field::Body).is_none())?;
        let holder = specifier.parent()?;
        let is_object = |mut declarator: Node<'_>| loop {
            match declarator.field(Field::Declarator) {
                _ if matches!(
                    declarator.kind(),
                    NodeKind::PointerDeclarator | NodeKind::FunctionDeclarator
                ) =>
                {
                    break false;
                }
                Some(inner) => declarator = inner,
                None => break true,
            }
        };
        let is_extern = holder.children().any(|child| child.text() == b"extern");
        let needs_size = match holder.kind() {
            NodeKind::Declaration | NodeKind::FieldDeclaration => {
                !is_extern && holder.fields(Field::Declarator).any(is_object)
            }
            NodeKind::ParameterDeclaration => {
                holder.field(Field::Declarator).is_some_and(is_object)
            }
            NodeKind::TypeDescriptor => {
                holder.field(Field::Declarator).is_none()
                    && holder.parent()?.kind() == NodeKind::SizeofExpression
            }
            _ => false,
        };
        let keyword = text(specifier.children().next()?);
        let gravity = if needs_size {
            Gravity::Error
        } else {
            Gravity::Mention
        };
        self.incomplete(text(tag), keyword, tag, gravity)
    }

    /// Complains if the tag has lost its body. `at` is the code that needs it.
    pub(super) fn incomplete(
        &self,
        tag: &str,
        keyword: &str,
        at: Node<'_>,
        gravity: Gravity,
    ) -> Option<()> {
        let pair = self.pair?;
        if self.scope.is_complete(tag) {
            return None;
        }
        let resolution = self.scope.name(tag);
        let elsewhere = resolution
            .unreached
            .iter()
            .find(|it| is_tag(&it.declaration));
        let mut before = pair.old_kernel.declared(tag).into_iter();
        // The old name of a struct may have been a macro for the new one.
        let was_alias = self.old()?.may_be_macro(tag) && !self.scope.may_be_macro(tag);
        let before = before.find(|it| was_alias || is_tag(&it.declaration))?;
        if (gravity == Gravity::Mention && elsewhere.is_some())
            || !(was_alias || self.old()?.is_complete(tag))
        {
            return None;
        }
        let mut cause = self.cause(Kind::IncompleteType, at);
        tag.clone_into(&mut cause.symbol);
        cause.details.tag = Some(keyword.to_owned());
        cause.details.declared_in = Some(before.path);
        self.weigh(
            Complaint::new(self.path, out_of_sight(cause, elsewhere), Proof::Given),
            gravity,
        )
    }
}

/// A name that another header has needs only an `#include`.
fn out_of_sight(mut cause: Cause, elsewhere: Option<&Found>) -> Cause {
    if let Some(found) = elsewhere {
        let header = prequel_kernel::included_as(&found.path).replace("asm-generic/", "asm/");
        cause.kind = Kind::MissingInclude;
        cause.details.declared_in = Some(found.path.clone());
        cause.details.advice = Some(format!("Include <{header}>."));
    }
    cause
}
