//! Follows a value whose type changed into the driver's variables, members and functions that take it.
//!
//! ```diff
//! - struct dial { u8 *address; };
//! + struct dial { const u8 *address; };
//!   dial->address = dev->dev_addr;
//! ```

use prequel_kernel::Api;
use prequel_kernel::has_same_members;
use prequel_syntax::types::{Definitions, declared_type, local_declaration, type_of};
use prequel_syntax::{Field, Node, NodeKind, Type};

use super::duties::is_callback;
use super::{Made, holders};
use crate::code::edit::{self, Edit};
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
    /// What it points to gains an attribute, such as that of an address space.
    Attribute(String),
    To(Type),
}

impl Shift {
    /// The type stays what it was, with one more word.
    fn only_qualifies(&self) -> bool {
        !matches!(self, Self::To(_))
    }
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
        let is_const = self.shift.only_qualifies();
        let operator = parent.operator();
        match (parent.kind(), value.field_name()) {
            (NodeKind::ArgumentList, _) => self.argument(file, value),
            (NodeKind::InitDeclarator, Some(Field::Value)) => {
                self.local(file, declared_name(parent), value)
            }
            (NodeKind::AssignmentExpression, Some(Field::Right)) => self.store(
                file,
                parent.field(Field::Left).and_then(holders::name_in),
                value,
            ),
            (NodeKind::InitializerPair, Some(Field::Value)) => {
                let designator = parent.fields(Field::Designator).last();
                self.store(
                    file,
                    designator.and_then(|it| it.leaves().next_back()),
                    value,
                )
            }
            (NodeKind::CastExpression, _) if matches!(self.shift, Shift::Attribute(_)) => {
                let ty = parent.field(Field::Type).expect("a cast has a type");
                self.qualify(file, ty);
                self.value(file, parent)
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
            (NodeKind::UpdateExpression, _) if is_const => self.value(file, parent),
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
            // A number cannot be followed as the pointer was.
            (NodeKind::PointerExpression | NodeKind::FieldExpression, _)
            | (NodeKind::SubscriptExpression, Some(Field::Argument))
                if self.is_number() && operator != Some("&") =>
            {
                Err(self.stuck(file, value))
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
            _ if matches!(self.shift, Shift::Const) && uses::is_written(part) => {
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
            Shift::Attribute(_) => wanted.target().is_none(),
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
            let is_harmless = self.shift.only_qualifies() || self.is_number();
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

    /// Follows a value into the variable or member of this name.
    fn store(&mut self, file: usize, name: Option<Node<'_>>, value: Node<'_>) -> Made {
        let local = name
            .filter(|it| !uses::is_member(*it))
            .and_then(local_declaration);
        // A wider number in a struct would move what follows it, which a device may rely on.
        let outside = name
            .filter(|_| local.is_none() && !self.is_number())
            .and_then(|it| holders::of(self.work, file, it));
        let Some(holder) = outside else {
            return self.local(file, local, value);
        };
        let mut has_changed = false;
        for (spot, tree) in &holder.declared {
            let name = spot.in_tree(tree);
            let whole = sole_declaration(name).ok_or_else(|| self.stuck(file, value))?;
            has_changed |= self.retype(spot.file, whole, Some(name))?;
        }
        for spot in self
            .work
            .spots_of(&holder.api)
            .into_iter()
            .filter(|_| has_changed)
        {
            let tree = self.work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            let usage = name
                .parent()
                .filter(|_| name.field_name() == Some(Field::Field))
                .unwrap_or(name);
            if uses::value_given(name).is_none() && !(usage == name && is_assigned(name)) {
                self.value(spot.file, usage)?;
            }
        }
        Ok(())
    }

    pub fn local(&mut self, file: usize, name: Option<Node<'_>>, value: Node<'_>) -> Made {
        match name.and_then(sole_declaration) {
            Some(holder) => self.declaration(file, holder, name),
            _ if self.shift.only_qualifies() || self.is_number() => Ok(()),
            _ => Err(self.stuck(file, value)),
        }
    }

    fn declaration(&mut self, file: usize, holder: Node<'_>, name: Option<Node<'_>>) -> Made {
        match (self.retype(file, holder, name)?, name) {
            (true, Some(name)) => self.variable(file, name),
            _ => Ok(()),
        }
    }

    /// Gives the new type to a declaration of one name, or to a prototype's parameter with none.
    /// False if it has that type already.
    fn retype(&mut self, file: usize, holder: Node<'_>, name: Option<Node<'_>>) -> Made<bool> {
        let key = (file, name.unwrap_or(holder).range().start);
        let is_fine = |ty: Type| match &self.shift {
            Shift::To(to) if self.is_number() => typing::is_same(to, &ty, self.work.new),
            _ => self.accepts(&ty),
        };
        let is_done =
            self.seen.contains(&key) || declared_type(name.unwrap_or(holder)).is_none_or(is_fine);
        let Some(base) = holder.field(Field::Type).filter(|_| !is_done) else {
            return Ok(false);
        };
        self.seen.push(key);
        if self.seen.len() > MOST_VARIABLES {
            return Err("The new type spreads too far.".into());
        }
        match &self.shift {
            Shift::Const => self
                .edits
                .push((file, Edit::insert(base.range().start, "const "))),
            Shift::Attribute(_) => self.qualify(file, holder),
            Shift::To(ty) => {
                let is_array = matches!(name.and_then(declared_type), Some(Type::Array(..)));
                if is_array && holder.kind() != NodeKind::ParameterDeclaration {
                    return Err(self.stuck(file, name.unwrap_or(holder)));
                }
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
        Ok(true)
    }

    /// Puts the attribute before the first star of a declaration or a type, unless it is there.
    fn qualify(&mut self, file: usize, holder: Node<'_>) {
        let star = holder
            .leaves()
            .find(|leaf| leaf.is("*"))
            .map(|it| it.range().start);
        let (Shift::Attribute(word), Some(star)) = (&self.shift, star) else {
            return;
        };
        let text = self.work.files[file].live();
        let before = &text[edit::line_start(text, holder.range().start)..star];
        if !tokens::mentions(before, word) {
            let gap = if before.last().is_some_and(u8::is_ascii_whitespace) {
                ""
            } else {
                " "
            };
            self.edits
                .push((file, Edit::insert(star, format!("{gap}{word} "))));
        }
    }
}

fn is_assigned(name: Node<'_>) -> bool {
    name.field_name() == Some(Field::Left) && uses::is_written(name)
}
