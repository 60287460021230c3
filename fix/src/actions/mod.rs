//! The kinds of fix. Each file holds one kind: its data, which is its form in a migration file, and
//! the edit that it makes in a driver.

mod adapter;
mod aliases;
pub mod assume;
pub mod build_variable;
pub mod callback;
pub mod carry;
pub mod clash;
mod duties;
mod follow;
mod holders;
mod hygiene;
pub mod include;
pub mod matching;
mod moving;
pub mod namespace;
mod naming;
mod placing;
pub mod redeclare;
pub mod rename;
pub mod reorder;
mod replacing;
mod results;
pub mod retype;
mod rewrite;
mod scope;
mod shared;
mod sites;
mod steps;
mod threading;
mod writable;

use prequel_kernel::Api;
use serde::{Deserialize, Serialize};

use crate::pattern::rule::Rule;
pub(crate) use crate::work::Made;
pub use crate::work::Refusal;
use crate::work::Work;

pub(crate) trait Act {
    /// Changes every use of the API, or refuses. After a refusal, the work is thrown away.
    fn make(&self, work: &mut Work) -> Made;

    /// Finds mistakes in a hand-written action when its file is read.
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn validate_name(name: &str) -> Result<(), String> {
    match crate::code::tokens::is_name(name) {
        true => Ok(()),
        false => Err(format!("`{name}` is not a name")),
    }
}

/// What a way does. In a file, it is the way's one key that is not about the way itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Makes the later steps change this API, in place of the migration's own.
    About(#[cfg_attr(test, schemars(with = "String"))] Api),
    Assume(assume::Assume),
    BuildVariable(build_variable::BuildVariable),
    Callback(callback::Callback),
    Carry(carry::Carry),
    Clash(clash::Clash),
    Include(include::Include),
    Match(Box<matching::Match>),
    Namespace(namespace::Namespace),
    Redeclare(redeclare::Redeclare),
    Rename(rename::Rename),
    Reorder(reorder::Reorder),
    Retype(retype::Retype),
    /// Changes each use of the API by the first of these rules that fits it.
    Rewrite(Vec<Rule>),
    /// Actions that share their holes, and are made in order, all or none.
    Steps(Vec<Action>),
}

impl Action {
    /// The steps that it has, or itself as the only one.
    pub fn steps(&self) -> &[Self] {
        match self {
            Self::Steps(steps) => steps,
            only => std::slice::from_ref(only),
        }
    }

    /// The first part of a way's id.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Assume(_) => "assume",
            Self::BuildVariable(_) => "build-variable",
            Self::Callback(_) => "callback",
            Self::Carry(_) => "carry",
            Self::Clash(_) => "clash",
            Self::Include(_) => "include",
            Self::Namespace(_) => "namespace",
            Self::Rename(_) => "rename",
            Self::Reorder(_) => "reorder",
            Self::Retype(_) => "retype",
            Self::Rewrite(_) => "rewrite",
            Self::About(_) | Self::Match(_) | Self::Redeclare(_) | Self::Steps(_) => "steps",
        }
    }

    /// `None` for the steps that bind holes or steer others, which [`steps`] makes itself.
    fn act(&self) -> Option<&dyn Act> {
        Some(match self {
            Self::Assume(it) => it,
            Self::BuildVariable(it) => it,
            Self::Callback(it) => it,
            Self::Carry(it) => it,
            Self::Clash(it) => it,
            Self::Include(it) => it,
            Self::Namespace(it) => it,
            Self::Rename(it) => it,
            Self::Reorder(it) => it,
            Self::Retype(it) => it,
            Self::Rewrite(it) => it,
            Self::About(_) | Self::Match(_) | Self::Redeclare(_) | Self::Steps(_) => return None,
        })
    }

    pub(crate) fn make(&self, work: &mut Work) -> Made {
        match self.act() {
            Some(act) => act.make(work),
            None => steps::make(self.steps(), work),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        steps::validate(self.steps())
    }
}
