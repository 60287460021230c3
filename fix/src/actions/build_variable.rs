//! Kbuild no longer reads a variable that the driver's build files set.
//!
//! ```diff
//! - EXTRA_CFLAGS += -DDEBUG
//! + ccflags-y += -DDEBUG
//! ```

use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::tokens;
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BuildVariable {
    /// The variable that the old Kbuild added it to.
    pub to: String,
}

impl Act for BuildVariable {
    fn make(&self, work: &mut Work) -> Made {
        let (old, new) = (work.api.name(), self.to.as_str());
        let mentioning = || {
            work.build_files
                .values()
                .filter(|text| tokens::mentions(text, old))
        };
        // A value that comes from a command line, or that must not replace the new variable's own,
        // has to be passed on under its old name.
        let can_rename =
            mentioning().count() > 0 && mentioning().all(|text| is_only_set(text, old, new));
        for text in work.build_files.values_mut() {
            let passed_on = format!("{new} += $({old})");
            if can_rename {
                let uses = tokens::occurrences(text, old);
                let edits: Vec<Edit> = uses
                    .map(|at| Edit::replace(at..at + old.len(), new))
                    .collect();
                *text = edit::apply(text, &edits).unwrap_or_else(|| text.clone());
            } else if memchr::memmem::find(text, b"obj-").is_some()
                && !tokens::mentions(text, &passed_on)
            {
                let lines = format!("\n# Kbuild no longer reads {old}.\n{passed_on}\n");
                text.extend(lines.replace('\n', edit::line_ending(text)).bytes());
            }
        }
        work.wants.suits_old = true;
        work.wants.changes_tests = true;
        Ok(())
    }
}

/// Whether each mention of `old` is in an assignment, and the new variable is left alone.
fn is_only_set(text: &[u8], old: &str, new: &str) -> bool {
    let is_assignment = |at: usize| {
        let line = tokens::string(&text[edit::line_start(text, at)..edit::line_end(text, at)]);
        let target = line
            .split_once('=')
            .map(|(target, _)| target.trim_end_matches([':', '+', '?']).trim());
        line.trim_start().starts_with('#') || target == Some(old)
    };
    let assigns_outright = |name: &str| {
        tokens::occurrences(text, name).any(|at| {
            let rest = text[at + name.len()..].trim_ascii_start();
            rest.starts_with(b"=") || rest.starts_with(b":=")
        })
    };
    tokens::occurrences(text, old).all(is_assignment)
        && !(tokens::mentions(text, new) && (assigns_outright(old) || assigns_outright(new)))
}
