//! The compiler wants a prototype before each function that other files can call.

use prequel_syntax::{ItemKind, LineIndex};
use serde::{Deserialize, Serialize};

use super::{Act, Made};
use crate::code::edit;
use crate::code::function::Function;
use crate::code::tokens;
use crate::draft::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declare {}

impl Act for Declare {
    /// `static` would be tidier, but another configuration may call the function.
    fn make(&self, work: &mut Work) -> Made {
        let (mut edits, mut suits_old) = (Vec::new(), true);
        for (file, source) in work.files.iter().enumerate() {
            let index = LineIndex::new(source.live());
            let functions = source.items().iter();
            for item in functions.filter(|item| item.kind == ItemKind::Function) {
                let lines = index.lines(&item.range);
                let mut reported = work.reported[file].iter();
                if !reported.any(|own| own.start < lines.end && lines.start < own.end) {
                    continue;
                }
                let tree = source.parse(item);
                let function = tree.root().named_children().find_map(Function::of);
                let body = function.and_then(|own| own.body).ok_or_else(|| {
                    format!("{} could not be read as C.", source.place(item.range.start))
                })?;
                let head = item.range.start..body.range().start;
                // An `#if` among the parameters gives the old kernel another head.
                let list_end = function.map_or(head.end, |own| own.list.range().end);
                suits_old &= !source.hides(head.start..list_end);
                let prototype = format!("{};\n\n", tokens::one_line(&source.live()[head]));
                edits.push((
                    file,
                    edit::insert_above(source.text(), item.range.clone(), prototype),
                ));
            }
        }
        work.wants.suits_old = suits_old;
        work.edit_all(edits)
    }
}
