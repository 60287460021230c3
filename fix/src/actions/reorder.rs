//! The compiler wants `static` and `inline` before the type, as in `static inline void`.
//!
//! ```diff
//! - void static inline stop(void)
//! + static inline void stop(void)
//! ```

use prequel_syntax::words::{self, Keyword, Word};
use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit::Edit;
use crate::work::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Reorder {}

impl Act for Reorder {
    fn make(&self, work: &mut Work) -> Made {
        let mut edits = Vec::new();
        for (file, source) in work.files.iter().enumerate() {
            let index = source.lines();
            for line in work.reported[file].iter().cloned().flatten() {
                let all = words::read(source.live(), index.range(line));
                let count = all.iter().take_while(|it| it.is_identifier()).count();
                edits.extend(storage_first(&all[..count]).map(|edit| (file, edit)));
            }
        }
        work.wants.suits_old = true;
        work.edit_all(edits)
    }
}

/// `None` if the words that open a declaration are in order.
fn storage_first(opening: &[Word<'_>]) -> Option<Edit> {
    let is_storage = |word: &Word<'_>| word.keyword() == Some(Keyword::Storage);
    let head = &opening[..=opening.iter().rposition(is_storage)?];
    let mut sorted = head.to_vec();
    sorted.sort_by_key(|word| !is_storage(word));
    let text: Vec<String> = sorted.iter().map(Word::string).collect();
    let range = head[0].start..head[head.len() - 1].end();
    (!head.iter().all(is_storage)).then(|| Edit::replace(range, text.join(" ")))
}
