//! Gives one of the driver's variables or members another type, and mends each use of it by rules.
//!
//! ```c
//! struct fan { struct pwm_chip chip; };    struct fan { struct pwm_chip *chip; };
//! fan->chip.npwm = 1;                      fan->chip->npwm = 1;
//! pwmchip_add(&fan->chip);                 pwmchip_add(fan->chip);
//! ```

use prequel_kernel::Api;
use prequel_syntax::types::local_declaration;
use prequel_syntax::{Field, Type};
use serde::{Deserialize, Serialize};

use super::shared::{self, Row};
use super::{Act, Made, rewrite};
use crate::code::function::{sole_declaration, uses_of_local};
use crate::code::respell::respell;
use crate::code::tokens;
use crate::pattern::rule::Rule;
use crate::pattern::sought::struct_around;
use crate::work::{Spot, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Redeclare {
    /// A hole that an earlier step bound to a member's declaration, or to a local variable.
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// One of these must fit each use, other than the one at which the hole was bound.
    pub uses: Vec<Rule>,
}

impl Redeclare {
    pub(super) fn validate(&self, declared: &[String]) -> Result<(), String> {
        shared::check_declared(&self.name, declared)?;
        Type::parse(&self.ty).ok_or(format!("`{}` is not a type", self.ty))?;
        let some_name = |hole: &str| declared.iter().any(|it| it == hole).then_some("name");
        shared::spelt_step(self, some_name)?.uses.validate()
    }

    pub(super) fn make(&self, row: &Row, work: &mut Work) -> Made {
        let bound = &row[&self.name];
        let spot = work.spot(bound.mark);
        let (tree, place) = (work.tree_at(spot)?, work.place(spot));
        let unfit =
            || format!("At {place}, the value is not held by a variable of its own declaration.");
        let name = bound.name().ok_or_else(unfit)?;
        let around = crate::pattern::clause::around(spot.in_tree(&tree));
        let mut leaves = around.leaves().filter(|it| it.text() == name.as_bytes());
        let found = leaves
            .clone()
            .find(|it| it.range().start == spot.offset)
            .or(leaves.next());
        let found = found.ok_or_else(unfit)?;
        let at = |offset| Spot { offset, ..spot };
        let (declared, api, uses) = match struct_around(found) {
            Some(tag) => {
                let (container, name) = (tokens::show(tag), name.to_owned());
                let api = Api::Member { container, name };
                (found, api.clone(), work.spots_of(&api))
            }
            None => {
                let own = (found.field_name() == Some(Field::Declarator)).then_some(found);
                let declared = own.or(local_declaration(found)).ok_or_else(unfit)?;
                let others = uses_of_local(declared)
                    .into_iter()
                    .filter(|it| *it != found);
                let uses = others.map(|it| at(it.range().start)).collect();
                (declared, Api::named(name), uses)
            }
        };
        let base = sole_declaration(declared).and_then(|it| it.field(Field::Type));
        let span = base.ok_or_else(unfit)?.range().start..declared.range().end;
        let start = work.mark(at(span.start));
        let rules = shared::spelt_step(self, |hole| row.get(hole)?.name())?.uses;
        work.about(&api, |work| rewrite::rewrite_each(work, &rules, uses))?;
        // The uses come first, since their rules may ask for the type that it had.
        let (start, ty) = (
            work.spot(start).offset,
            Type::parse(&self.ty).ok_or_else(unfit)?,
        );
        let mut edits = respell(
            &work.files[spot.file],
            start..start + span.len(),
            ty.declare(name),
        );
        work.wants.suits_old = false;
        work.edit(spot.file, &mut edits)
    }
}
