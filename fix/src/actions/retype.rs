//! A member, a function's result, or what a function writes through a pointer has a new type. The
//! driver's variables that hold the value take that type.
//!
//! ```diff
//! - u8 *address = dev->dev_addr;
//! + const u8 *address = dev->dev_addr;
//! ```

use prequel_syntax::types::{declared_type, local_declaration};
use prequel_syntax::{Field, Macros, Node, Type, lexer};
use serde::{Deserialize, Serialize};

use super::callback::given_at;
use super::follow::{Follower, Shift};
use super::{Act, Made, writable};
use crate::code::edit::Edit;
use crate::code::function::{arguments, call_of, declared_name, sole_declaration};
use crate::code::source::Source;
use crate::code::{tokens, typing, uses};
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Retype {
    pub was: String,
    pub now: String,
    /// The argument, counted from 1, that is the address of such a variable.
    pub argument: Option<usize>,
}

impl Retype {
    fn types(&self) -> Result<(Type, Type), String> {
        let parse = |text: &String| Type::parse(text).ok_or(format!("`{text}` is not a type"));
        Ok((parse(&self.was)?, parse(&self.now)?))
    }

    fn make_writable(&self, work: &mut Work) -> Made {
        let mut edits = Vec::new();
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            if let Some(pointer) = given_at(spot.in_tree(&tree), self.argument) {
                edits.extend(writable::edits(work, spot.file, pointer)?);
            }
        }
        work.wants.suits_old = true;
        work.edit_all(edits)
    }
}

impl Act for Retype {
    fn make(&self, work: &mut Work) -> Made {
        let (was, now) = self.types()?;
        let is_const = |ty: &Type| match self.argument {
            Some(_) => matches!(ty, Type::Const(_)),
            None => typing::points_to_const(ty),
        };
        if is_const(&was)
            && !is_const(&now)
            && (self.argument.is_some() || work.api.container().is_some())
        {
            return self.make_writable(work);
        }
        let is_const_object = matches!(now, Type::Const(_)) && !matches!(was, Type::Const(_));
        let gains_const = typing::without_const(&was) == typing::without_const(&now);
        let attribute = lexer::identifiers(self.now.as_bytes())
            .map(tokens::string)
            .find(|word| {
                Macros::builtin().is_attribute(word.as_bytes())
                    && !tokens::mentions(self.was.as_bytes(), word)
            });
        let shift = match attribute {
            Some(word) if gains_const => Shift::Attribute(word),
            _ if gains_const => Shift::Const,
            _ => Shift::To(now.clone()),
        };
        let lists_const = |ty: &Type| ty.target().is_some_and(typing::points_to_const);
        let wants_const_list = gains_const && lists_const(&now) && !lists_const(&was);
        let mut lists = Vec::new();
        let mut follower = Follower::new(work, shift);
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            let call = call_of(name);
            if let Some(position) = self.argument {
                let given =
                    call.and_then(|call| arguments(call).get(position.wrapping_sub(1)).copied());
                if let Some(variable) = given.and_then(|address| address.field(Field::Argument)) {
                    follower.local(spot.file, local_declaration(variable), variable)?;
                }
                continue;
            }
            if let Some(given) = uses::value_given(name).filter(|_| wants_const_list) {
                let edit = const_list(&work.files[spot.file], given);
                lists.extend(edit.map(|edit| (spot.file, edit)));
            }
            let access = name
                .parent()
                .filter(|_| name.field_name() == Some(Field::Field));
            match call.or(access) {
                Some(value) if is_const_object && !typing::points_to_const(&now) => {
                    follower.part(spot.file, value)?
                }
                Some(value) if is_const_object && uses::is_written(value) => {
                    follower.part(spot.file, value)?
                }
                Some(value) if value.field_name() != Some(Field::Left) => {
                    follower.value(spot.file, value)?
                }
                _ => {}
            }
        }
        let edits = follower.edits;
        work.wants.suits_old = gains_const && lists.is_empty();
        work.edit_all([edits, lists].concat())
    }

    fn validate(&self) -> Result<(), String> {
        self.types().map(drop)
    }
}

/// C does not take a list of pointers where it wants one of pointers to `const`, so the list that
/// the driver gives must be declared so.
fn const_list(source: &Source, given: Node<'_>) -> Option<Edit> {
    let edit = |declared: Node<'_>| {
        let holder = sole_declaration(declared)?;
        let is_plain = !typing::points_to_const(declared_type(declared)?.target()?);
        let start = holder.field(Field::Type)?.range().start;
        is_plain.then(|| Edit::insert(start, "const "))
    };
    if let Some(declared) = local_declaration(given) {
        return edit(declared);
    }
    let name = tokens::show(given);
    source.trees_with(&name).find_map(|tree| {
        let mut declared = tree.root().named_children().filter_map(declared_name);
        declared
            .find(|own| own.text() == given.text())
            .and_then(edit)
    })
}
