//! The driver takes a definition of the lost name along, in its compatibility header.
//!
//! ```diff
//! + #include "kernel-compat.h"  /* which now defines lost_helper() */
//! ```

use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Carry {
    /// C that defines the name, with a comment on its origin if it is the kernel's.
    pub code: String,
}

impl Act for Carry {
    fn make(&self, work: &mut Work) -> Made {
        if !work.spots().is_empty() {
            work.wants.carried = Some(self.code.trim().to_owned());
        }
        Ok(())
    }
}
