//! The driver's own probe of the kernel now comes out the other way, and picks code for ancient
//! kernels. The probe's macro is given the value that it had.
//!
//! ```diff
//! + #undef HAVE_PROC_OPS
//! + #define HAVE_PROC_OPS 1
//! ```

use prequel_syntax::conditionals::{self, Branch};
use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::Edit;
use crate::code::tokens;
use crate::work::{Spot, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Assume {
    /// The macro that the probe sets.
    #[serde(rename = "macro")]
    pub name: String,
}

impl Act for Assume {
    fn make(&self, work: &mut Work) -> Made {
        let (name, api) = (&self.name, work.api);
        let was_defined = self.was_defined(work).ok_or_else(|| {
            format!("The test of `{name}` is too involved to tell which way it went before.")
        })?;
        let mut lines = format!("/* The probe for {name} relies on {api}. */\n#undef {name}\n");
        if was_defined {
            lines += &format!("#define {name} 1\n");
        }
        let mut edits = Vec::new();
        for (file, source) in work.files.iter().enumerate() {
            // Each file gets its own, since any of them may be read first.
            let all = conditionals::of(source.text());
            let mut tests = all
                .iter()
                .filter(|own| own.branches.iter().any(|it| self.asks(it)));
            let first = tests
                .next()
                .filter(|_| !tokens::mentions(source.text(), lines.trim()));
            edits.extend(first.map(|own| (file, Edit::insert(own.range().start, lines.as_str()))));
        }
        work.wants.changes_tests = true;
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        super::validate_name(&self.name)
    }
}

impl Assume {
    fn asks(&self, branch: &Branch) -> bool {
        let condition = branch.condition.as_deref().unwrap_or_default();
        tokens::mentions(condition.as_bytes(), &self.name)
    }

    /// The issue is reported at the branch that is now picked, so the old kernel took another.
    fn was_defined(&self, work: &Work) -> Option<bool> {
        let file = work.reported.iter().position(|lines| !lines.is_empty())?;
        let is_reported = |branch: &Branch| {
            let offset = branch.directive.start;
            work.is_reported(Spot { file, offset })
        };
        let all = conditionals::of(work.files[file].text());
        let branches = &all
            .iter()
            .find(|own| own.branches.iter().any(is_reported))?
            .branches;
        let (picked, test) = (
            branches.iter().position(is_reported)?,
            branches.iter().position(|branch| self.asks(branch))?,
        );
        let condition = branches[test]
            .condition
            .as_deref()?
            .replace([' ', '(', ')'], "");
        let positive = condition.trim_start_matches('!');
        let is_plain = positive.trim_start_matches("defined") == self.name;
        is_plain.then_some((positive == condition) != (picked == test))
    }
}
