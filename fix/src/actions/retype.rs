//! A member, a function's result, or what a function writes through a pointer has a new type. The
//! driver's variables that hold the value take that type.

use prequel_syntax::Type;
use prequel_syntax::types::local_declaration;
use serde::{Deserialize, Serialize};

use super::follow::{Follower, Shift};
use super::{Act, Made};
use crate::code::function::{arguments, call_of};
use crate::code::{typing, uses};
use crate::draft::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

impl Act for Retype {
    fn make(&self, work: &mut Work) -> Made {
        let (was, now) = self.types()?;
        let is_const_object = matches!(now, Type::Const(_)) && !matches!(was, Type::Const(_));
        let gains_const = typing::without_const(&was) == typing::without_const(&now);
        let shift = if gains_const {
            Shift::Const
        } else {
            Shift::To(now.clone())
        };
        let mut follower = Follower::new(work, shift);
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            let call = call_of(name);
            if let Some(position) = self.argument {
                let given =
                    call.and_then(|call| arguments(call).get(position.wrapping_sub(1)).copied());
                if let Some(variable) = given.and_then(|address| address.field("argument")) {
                    follower.local(spot.file, local_declaration(variable), variable)?;
                }
                continue;
            }
            let access = name.parent().filter(|_| name.field_name() == Some("field"));
            match call.or(access) {
                Some(value) if is_const_object && !typing::points_to_const(&now) => {
                    follower.part(spot.file, value)?
                }
                Some(value) if is_const_object && uses::is_written(value) => {
                    follower.part(spot.file, value)?
                }
                Some(value) if value.field_name() != Some("left") => {
                    follower.value(spot.file, value)?
                }
                _ => {}
            }
        }
        let edits = follower.edits;
        work.wants.suits_old = gains_const;
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        self.types().map(drop)
    }
}
