//! The kinds of fix. Each file holds one kind: its data, which is its form in a migration file, and
//! the edit that it makes in a driver.

mod adapter;
mod aliases;
pub mod allocate;
pub mod assume;
pub mod bridge;
pub mod build_variable;
pub mod callback;
pub mod carry;
pub mod clash;
pub mod declare;
mod duties;
mod embedding;
pub mod enlarge;
pub mod extend;
mod follow;
mod holder;
pub mod include;
mod moving;
pub mod namespace;
pub mod register;
pub mod relocate;
pub mod rename;
pub mod reorder;
mod replacing;
mod results;
pub mod retype;
mod rewrite;
mod scope;
pub mod shorten;
mod steps;
mod threading;

use serde::{Deserialize, Serialize};

use crate::draft::Work;
use crate::pattern::rule::Rule;

/// Why a way does not fit a driver, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self(reason.into())
    }
}

pub(crate) type Made<T = ()> = Result<T, Refusal>;

pub(crate) trait Act {
    /// Changes every use of the API, or refuses. After a refusal, the work is thrown away.
    fn make(&self, work: &mut Work) -> Made;

    /// Finds mistakes in a hand-written action when its file is read.
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }
}

fn validate_name(name: &str) -> Result<(), String> {
    match crate::code::tokens::is_name(name) {
        true => Ok(()),
        false => Err(format!("`{name}` is not a name")),
    }
}

macro_rules! actions {
    ($($kind:literal => $variant:ident($data:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Action {
            $(#[serde(rename = $kind)] $variant($data),)*
        }

        impl Action {
            /// Its key in a migration file.
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$variant(_) => $kind,)* }
            }

            fn act(&self) -> &dyn Act {
                match self { $(Self::$variant(data) => data,)* }
            }
        }
    };
}

actions! {
    "allocate" => Allocate(allocate::Allocate),
    "assume" => Assume(assume::Assume),
    "bridge" => Bridge(bridge::Bridge),
    "build-variable" => BuildVariable(build_variable::BuildVariable),
    "callback" => Callback(callback::Callback),
    "carry" => Carry(carry::Carry),
    "clash" => Clash(clash::Clash),
    "declare" => Declare(declare::Declare),
    "enlarge" => Enlarge(enlarge::Enlarge),
    "extend" => Extend(extend::Extend),
    "include" => Include(include::Include),
    "namespace" => Namespace(namespace::Namespace),
    "register" => Register(register::Register),
    "relocate" => Relocate(relocate::Relocate),
    "rename" => Rename(rename::Rename),
    "reorder" => Reorder(reorder::Reorder),
    "retype" => Retype(retype::Retype),
    "rewrite" => Rewrite(Vec<Rule>),
    "shorten" => Shorten(shorten::Shorten),
    "steps" => Steps(Vec<Action>),
}

impl Action {
    pub(crate) fn make(&self, work: &mut Work) -> Made {
        self.act().make(work)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.act().validate()
    }
}
