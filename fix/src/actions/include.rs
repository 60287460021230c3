//! A header must be included, or the include of one that is gone must change or go.
//!
//! ```diff
//! - #include <asm/unaligned.h>
//! + #include <linux/unaligned.h>
//! ```

use prequel_kernel::Api;
use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::includes;
use crate::code::respell::respell;
use crate::smpl::Smpl;
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Include {
    /// Left out to drop the include of a header that is gone.
    pub header: Option<String>,
}

impl Act for Include {
    fn make(&self, work: &mut Work) -> Made {
        match (work.api, &self.header) {
            (Api::Header(gone), _) => self.replace(work, gone),
            (_, Some(header)) => {
                let mut spots = work.first_reports();
                work.wants.suits_old = true;
                // The compiler has not seen the other uses yet, or names only the first.
                let others = work
                    .spots()
                    .into_iter()
                    .map(|spot| (spot.file, work.api.clone()));
                work.wants.names.extend(others.collect::<Vec<_>>());
                if let Some(first) = spots.first() {
                    let above = includes::of(&work.files[first.file])
                        .into_iter()
                        .find(|own| own.is_system);
                    let mut smpl = Smpl::default();
                    smpl.keep(&format!(
                        "#include <{}>",
                        above.map_or("...".into(), |own| own.path)
                    ));
                    smpl.add(&format!("#include <{header}>"));
                    work.record(&smpl);
                }
                work.wants
                    .headers
                    .extend(spots.drain(..).map(|spot| (spot, header.clone())));
                Ok(())
            }
            _ => Err("The way names no header.".into()),
        }
    }
}

impl Include {
    fn replace(&self, work: &mut Work, gone: &str) -> Made {
        let (mut edits, mut smpl) = (Vec::<(usize, Edit)>::new(), Smpl::default());
        for (file, source) in work.files.iter().enumerate() {
            let all = includes::of(source);
            for include in all.iter().filter(|include| include.path == gone) {
                let has =
                    |header: &&String| all.iter().any(|own| own.path == **header && own.depth == 0);
                let changes = match self.header.as_ref().filter(|header| !has(header)) {
                    Some(header) => respell(
                        source,
                        include.bytes.clone(),
                        format!("#include <{header}>"),
                    ),
                    None => vec![edit::delete_lines(source.text(), include.bytes.clone())],
                };
                edits.extend(changes.into_iter().map(|edit| (file, edit)));
            }
        }
        smpl.remove(&format!("#include <{gone}>"));
        self.header
            .iter()
            .for_each(|header| smpl.add(&format!("#include <{header}>")));
        work.record(&smpl);
        work.edit_all(edits)
    }
}
