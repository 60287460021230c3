//! Follows a value whose type changed into the locals and the driver's own functions that take it.

use prequel_kernel::Api;
use prequel_kernel::has_same_members;
use prequel_syntax::types::{Definitions, declared_type, local_declaration, type_of};
use prequel_syntax::{Field, Node, NodeKind, Type};

use super::Made;
use super::duties::is_callback;
use crate::code::edit::Edit;
use crate::code::function::{
    Function, declared_name, passed_to, sole_declaration, uses_of_local, with_parentheses,
};
use crate::code::respell::respell;
use crate::code::{tokens, typing, uses};
use crate::pattern::wrappers::signature_through_macro;
use crate::pattern::{Piece, fill};
use crate::work::Work;

/// Enough for any chain of helpers, and a stop for code that is built to go on for ever.
const MOST_VARIABLES: usize = 200;

/// What happens to the type.
#[derive(Clone)]
pub enum Shift {
    /// What it points to becomes `const`.
    Const,
    To(Type),
}

pub struct Follower<'f, 'w> {
    work: &'f Work<'w>,
    shift: Shift,
    /// The file and offset of each declaration that has been changed.
    seen: Vec<(usize, usize)>,
    pub edits: Vec<(usize, Edit)>,
    /// Code with one hole that gets the old value from the new, for a use that reaches into it.
    pub way_back: Option<String>,
    /// Functions that the new kernel lacks, and whose own fixes take the value in its new type.
    pub takers: &'f [String],
    /// Whether one of the kernel's functions is given the value, and takes it in its new type.
    pub is_taken_by_kernel: bool,
}

impl<'f, 'w> Follower<'f, 'w> {
    pub fn new(work: &'f Work<'w>, shift: Shift) -> Self {
        Self {
            work,
            shift,
            seen: Vec::new(),
            edits: Vec::new(),
            way_back: None,
            takers: &[],
            is_taken_by_kernel: false,
        }
    }

    /// Follows every use of a variable that the caller has given the new type.
    pub fn variable(&mut self, file: usize, declared: Node<'_>) -> Made {
        self.seen.push((file, declared.range().start));
        if self.seen.len() > MOST_VARIABLES {
            return Err("The new type spreads too far.".into());
        }
        uses_of_local(declared)
            .into_iter()
            .try_for_each(|usage| self.value(file, usage))
    }

    /// Follows an expression that has the new type to where it goes.
    pub fn value(&mut self, file: usize, value: Node<'_>) -> Made {
        let value = with_parentheses(value);
        let Some(parent) = value.parent() else {
            return Ok(());
        };
        let is_const = matches!(self.shift, Shift::Const);
        let operator = parent.operator();
        match (parent.kind(), value.field_name()) {
            (NodeKind::ArgumentList, _) => self.argument(file, value),
            (NodeKind::InitDeclarator, Some(Field::Value)) => {
                self.local(file, declared_name(parent), value)
            }
            (NodeKind::AssignmentExpression, Some(Field::Right)) => {
                let target = parent.field(Field::Left).filter(|left| left.is_leaf());
                self.local(file, target.and_then(local_declaration), value)
            }
            (NodeKind::FieldExpression | NodeKind::SubscriptExpression, _)
            | (NodeKind::PointerExpression, _)
                if is_const =>
            {
                self.part(file, parent)
            }
            (NodeKind::BinaryExpression, _) if is_const && matches!(operator, Some("+" | "-")) => {
                self.value(file, parent)
            }
            (NodeKind::ConditionalExpression, Some(Field::Consequence | Field::Alternative)) => {
                self.value(file, parent)
            }
            (
                NodeKind::CastExpression
                | NodeKind::UnaryExpression
                | NodeKind::ParenthesizedExpression,
                _,
            )
            | (_, Some(Field::Condition)) => Ok(()),
            (NodeKind::BinaryExpression, _) if self.ends_a_number(file, value) => {
                Err(self.stuck(file, value))
            }
            (NodeKind::BinaryExpression, _)
                if matches!(operator, Some("==" | "!=" | "&&" | "||")) =>
            {
                Ok(())
            }
            _ if is_const || self.is_number() => Ok(()),
            (NodeKind::FieldExpression, _) if self.keeps_member(file, value, parent) => Ok(()),
            (NodeKind::FieldExpression, _) => self.reach_back(file, value),
            _ => Err(self.stuck(file, value)),
        }
    }

    /// Whether the new struct was made as a copy of the old, and has this member as it was.
    fn keeps_member(&self, file: usize, value: Node<'_>, access: Node<'_>) -> bool {
        let (old, new) = (self.work.old, self.work.new);
        let was = self.work.typed(file, |known| type_of(value, known));
        let (Shift::To(now), Some(was), Some(name)) =
            (&self.shift, &was, access.field(Field::Field))
        else {
            return false;
        };
        let Some((was, now)) = typing::tag_behind(was).zip(typing::tag_behind(now)) else {
            return false;
        };
        let name = tokens::show(name);
        let types = (old.member(was, &name).and_then(|it| it.ty()))
            .zip(new.member(now, &name).and_then(|it| it.ty()));
        !Api::Tag(now.to_owned()).is_in(old)
            && has_same_members(was, now, old, new)
            && types.is_some_and(|(was, now)| typing::is_interchangeable(&was, &now, new))
    }

    fn reach_back(&mut self, file: usize, value: Node<'_>) -> Made {
        let given = |_: &str| Some(vec![Piece::of_node(value)]);
        let code = self.way_back.as_deref().and_then(|code| fill(code, given));
        let code = code.ok_or_else(|| self.stuck(file, value))?;
        self.edits.push((file, Edit::replace(value.range(), code)));
        Ok(())
    }

    fn is_number(&self) -> bool {
        matches!(&self.shift, Shift::To(ty) if typing::is_integer(ty, self.work.new))
    }

    /// A pointer that takes a number's place can still be compared, and means nothing by it.
    fn ends_a_number(&self, file: usize, value: Node<'_>) -> bool {
        let was = || self.work.typed(file, |known| type_of(value, known));
        matches!(&self.shift, Shift::To(now) if now.target().is_some())
            && was().is_some_and(|was| typing::is_integer(&was, self.work.old))
    }

    /// A part of a `const` object is `const` too, and so is what its address points to.
    pub fn part(&mut self, file: usize, part: Node<'_>) -> Made {
        let part = with_parentheses(part);
        let Some(parent) = part.parent() else {
            return Ok(());
        };
        let is_array = || {
            let ty = self
                .work
                .typed(file, |definitions| type_of(part, definitions));
            matches!(ty, Some(Type::Array(..)))
        };
        match (parent.kind(), parent.operator()) {
            (NodeKind::PointerExpression, Some("&")) => self.value(file, parent),
            (NodeKind::FieldExpression, Some(".")) => self.part(file, parent),
            _ if uses::is_written(part) => {
                let place = self.work.files[file].place(part.range().start);
                Err(format!(
                    "{place} writes to `{}`, which becomes const.",
                    tokens::show(part)
                )
                .into())
            }
            _ if is_array() => self.value(file, part),
            _ => Ok(()),
        }
    }

    fn stuck(&self, file: usize, value: Node<'_>) -> super::Refusal {
        let place = self.work.files[file].place(value.range().start);
        format!(
            "{place} needs `{}` to have its old type.",
            tokens::show(value)
        )
        .into()
    }

    fn accepts(&self, wanted: &Type) -> bool {
        match &self.shift {
            Shift::Const => typing::points_to_const(wanted) || wanted.target().is_none(),
            Shift::To(ty) => typing::fits(ty, wanted, self.work.new),
        }
    }

    fn argument(&mut self, file: usize, value: Node<'_>) -> Made {
        let Some((call, position)) = passed_to(value) else {
            return Ok(());
        };
        let name = call
            .field(Field::Function)
            .map(tokens::show)
            .unwrap_or_default();
        if self.takers.contains(&name) {
            return Ok(());
        }
        let own = self.work.declarations_of_function(&name, file);
        let is_callback = !own.is_empty() && is_callback(self.work, &name);
        if is_callback && matches!(self.shift, Shift::To(_)) {
            // Its own issue gives it the new type, or the next build shows that none does.
            return Ok(());
        }
        if own.is_empty() || is_callback {
            let signature = signature_through_macro(&name, self.work.new);
            let is_taken = signature.is_some_and(|signature| {
                // The parameter may have moved, and the call is then fixed by its own issue.
                signature.parameters.iter().any(|parameter| {
                    self.accepts(&parameter.ty)
                        && !parameter.ty.target().is_some_and(typing::is_void)
                })
            });
            self.is_taken_by_kernel |= is_taken;
            let is_harmless = matches!(self.shift, Shift::Const) || self.is_number();
            return if is_taken || is_harmless {
                Ok(())
            } else {
                Err(self.stuck(file, value))
            };
        }
        for (file, tree) in &own {
            let function = Function::named(tree, &name).expect("it was found there");
            if let Some(parameter) = function.parameters().get(position) {
                self.declaration(*file, *parameter, declared_name(*parameter))?;
            }
        }
        Ok(())
    }

    pub fn local(&mut self, file: usize, name: Option<Node<'_>>, value: Node<'_>) -> Made {
        match name.and_then(sole_declaration) {
            Some(holder) => self.declaration(file, holder, name),
            _ if matches!(self.shift, Shift::Const) || self.is_number() => Ok(()),
            _ => Err(self.stuck(file, value)),
        }
    }

    /// Gives the new type to a declaration of one name, or to a prototype's parameter with none.
    fn declaration(&mut self, file: usize, holder: Node<'_>, name: Option<Node<'_>>) -> Made {
        let key = (file, name.unwrap_or(holder).range().start);
        let declared = declared_type(name.unwrap_or(holder));
        let is_exact = |ty: &Type| matches!(&self.shift, Shift::To(to) if typing::is_same(to, ty, self.work.new));
        let is_fine = |ty: &Type| {
            if self.is_number() {
                is_exact(ty)
            } else {
                self.accepts(ty)
            }
        };
        let (Some(base), false) = (
            holder.field(Field::Type),
            self.seen.contains(&key) || declared.as_ref().is_none_or(is_fine),
        ) else {
            return Ok(());
        };
        match &self.shift {
            Shift::Const => self
                .edits
                .push((file, Edit::insert(base.range().start, "const "))),
            Shift::To(ty) => {
                let qualifier = holder
                    .children()
                    .find(|child| child.kind() == NodeKind::TypeQualifier);
                let start = qualifier.map_or(base.range().start, |own| {
                    own.range().start.min(base.range().start)
                });
                let end = name.unwrap_or(holder).range().end;
                let code = ty.declare(&name.map(tokens::show).unwrap_or_default());
                let edits = respell(&self.work.files[file], start..end, &code);
                self.edits
                    .extend(edits.into_iter().map(|edit| (file, edit)));
            }
        }
        name.map_or(Ok(()), |name| self.variable(file, name))
    }
}
