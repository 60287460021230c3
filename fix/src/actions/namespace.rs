//! An export moved into a namespace, which the module must import.
//!
//! ```diff
//!   MODULE_LICENSE("GPL");
//! + MODULE_IMPORT_NS("DMA_BUF");
//! ```

use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::tokens;
use crate::smpl::Smpl;
use crate::work::Work;

const LICENCE: &str = "MODULE_LICENSE";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Namespace {
    /// The whole line, since kernels differ on whether the name is quoted.
    pub import: String,
}

impl Act for Namespace {
    fn make(&self, work: &mut Work) -> Made {
        // Any file of the module will do, and the one with the licence is where readers look.
        let has = |file: &usize, name: &str| tokens::has_identifier(work.files[*file].live(), name);
        let units = || (0..work.files.len()).filter(|file| work.files[*file].path.ends_with(".c"));
        let mut homes: Vec<usize> = units().filter(|file| has(file, LICENCE)).collect();
        let users: Vec<usize> = units().filter(|file| has(file, work.api.name())).collect();
        if homes.len() != 1 && !users.is_empty() {
            homes = users;
        }
        let mut edits = Vec::new();
        for file in homes {
            let text = work.files[file].live();
            if !tokens::mentions(text, &self.import) {
                let licence = tokens::occurrences(text, LICENCE).last();
                let at = licence.map_or(text.len(), |at| edit::line_start(text, at));
                let gap = if licence.is_some() { "" } else { "\n" };
                edits.push((file, Edit::insert(at, format!("{gap}{}\n", self.import))));
                work.now_uses(file, self.import.split('(').next().unwrap_or_default());
            }
        }
        let mut smpl = Smpl::default();
        for name in [self.import.split('(').next().unwrap_or_default(), LICENCE] {
            smpl.declare("declarer name", name);
        }
        smpl.add(&self.import);
        smpl.keep(&format!("{LICENCE}(...);"));
        work.record(&smpl);
        work.edit_all(edits)
    }
}
