//! The kernel used to find a function of the driver's by its name. The function gets a name of its
//! own, and a macro hands it over.

use prequel_syntax::ItemKind;
use prequel_syntax::words::Word;
use serde::{Deserialize, Serialize};

use super::clash::{definitions, own_name};
use super::{Act, Made};
use crate::code::edit::{self, Edit};
use crate::code::tokens;
use crate::draft::Work;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Register {
    pub function: String,
    #[serde(rename = "macro")]
    pub registrar: String,
}

impl Act for Register {
    fn make(&self, work: &mut Work) -> Made {
        let (name, mut edits) = (&self.function, Vec::new());
        for (file, source) in work.files.iter().enumerate() {
            let mut all = definitions(source, name).into_iter();
            let Some(item) = all.find(|item| item.kind == ItemKind::Function) else {
                continue;
            };
            let new = own_name(work, name, &source.path);
            let words = tokens::of(source.live());
            let uses: Vec<_> = words.iter().filter(|word| word.is(name)).collect();
            let renamed = |word: &&Word<'_>| Edit::replace(word.start..word.end(), new.as_str());
            let mut own: Vec<Edit> = uses.iter().map(renamed).collect();
            if uses.len() == 1 {
                own.push(Edit::insert(item.range.start, "static "));
            }
            let mut line = format!("{}({new});\n", self.registrar);
            // A driver that can also be built in has another head for that.
            let brace = words
                .iter()
                .find(|it| it.start > item.range.start && it.is("{"));
            if brace.is_some_and(|brace| source.hides(item.range.start..brace.start)) {
                line = format!("#ifdef MODULE\n{line}#endif\n");
            }
            let end = edit::line_end(source.text(), item.range.end);
            let gap = if source.text()[..end].ends_with(b"\n") {
                ""
            } else {
                "\n"
            };
            own.push(Edit::insert(end, format!("{gap}{line}")));
            edits.extend(own.into_iter().map(|edit| (file, edit)));
        }
        work.wants.suits_old = true;
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        super::validate_name(&self.function).and_then(|()| super::validate_name(&self.registrar))
    }
}
